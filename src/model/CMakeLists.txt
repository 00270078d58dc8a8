yoke_module(model
  SOURCES anatomy.cpp creature_deck.cpp creature_files.cpp drawing.cpp model.cpp parts_deck.cpp
    rules_deck.cpp terrain_deck.cpp
  PUBLIC yoke_io)
# The first is the default.
foreach(creature walker hardcore hopper quadruped worm car cartpole reacher lander pusher)
  yoke_embed(model ${PROJECT_SOURCE_DIR}/inputs/creatures/${creature}.toml)
  string(APPEND entries "{\"${creature}\",\n#include \"${creature}.toml.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT model/shipped_creatures.inc CONTENT "${entries}")
