#pragma once

#include "record.hpp"

namespace yoke::tasep {

// Gives the report its profiles, its space-time picture and its phase diagram.
void add_scene(run::Findings& findings, Model const& model, Record const& record,
               std::shared_ptr<Measurement const> const& measured);

}  // namespace yoke::tasep
