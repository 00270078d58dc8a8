#pragma once

#include "config.hpp"
#include "record.hpp"

namespace yoke::tasep {

// Measures a finished run, writes its HDF5 arrays, and returns its results, files and report.
run::Findings write_results(Config const& config, Record const& record, io::Table const& history,
                            double sweep_seconds, io::Hdf5Writer& arrays);

// Does the same for genes, of which each has a record.
run::Findings write_gene_results(Config const& config, std::vector<Record> const& records,
                                 io::Table const& history, double sweep_seconds,
                                 io::Hdf5Writer& arrays);

// Adds the results, plots and timings that every run has.
void add_totals(Config const& config, std::int64_t hops, double sweep_seconds,
                double statistics_seconds, run::Findings& findings);

// Gives the report its profiles, its space-time picture and its phase diagram.
void add_scene(run::Findings& findings, Model const& model, Record const& record,
               std::shared_ptr<Measurement const> const& measured);

}  // namespace yoke::tasep
