yoke_module(model
  SOURCES anatomy.cpp creature_deck.cpp creature_files.cpp drawing.cpp model.cpp parts_deck.cpp
  PUBLIC yoke_io)
foreach(creature car cartpole hardcore hopper quadruped walker worm)
  yoke_embed(model ${PROJECT_SOURCE_DIR}/inputs/creatures/${creature}.toml)
endforeach()
