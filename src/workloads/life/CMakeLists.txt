yoke_module(life_model SOURCES config.cpp model.cpp start.cpp PUBLIC yoke_run)

yoke_module(life_world
  SOURCES births.cpp bodies.cpp genesis.cpp lives.cpp senses.cpp views.cpp world.cpp
  PUBLIC yoke_life_model PRIVATE yoke_brains yoke_collision)
yoke_core_kernels(life_world band_motion.cpp band_senses.cpp)

yoke_module(life
  SOURCES archipelago.cpp arena.cpp arrays.cpp founders.cpp history.cpp island.cpp lineage.cpp plan.cpp
    results.cpp
  PUBLIC yoke_life_world)
yoke_embed(life scene.js)
