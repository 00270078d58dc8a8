yoke_module(life_world
  SOURCES births.cpp bodies.cpp genesis.cpp lives.cpp model.cpp senses.cpp views.cpp world.cpp
  PUBLIC yoke_run PRIVATE yoke_brains yoke_collision)

yoke_module(life
  SOURCES archipelago.cpp arena.cpp arrays.cpp chronicle.cpp config.cpp island.cpp lineage.cpp
    migration.cpp plan.cpp present.cpp scene.cpp
  PUBLIC yoke_life_world)
yoke_embed(life scene.js)
