#pragma once

#include "io/row_writer.hpp"
#include "yoke/workloads/tasep.hpp"

// The columns of profile.csv that lattices and genes have in common.
namespace yoke::tasep {

inline char const* profile_heading(Model const& model) {
  return model.langmuir() ? "density,error,current,current_error" : "density,error";
}

inline void add_profile_row(io::RowWriter& rows, Measurement const& measured, std::size_t index,
                            std::string_view end) {
  rows.add(FMT_COMPILE("{},{}"), measured.profile[index], measured.profile_error[index]);
  if (!measured.currents.empty())
    rows.add(FMT_COMPILE(",{},{}"), measured.currents[index], measured.current_errors[index]);
  rows.add(FMT_COMPILE("{}"), end);
}

}  // namespace yoke::tasep
