#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "config.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"

namespace yoke::tasep {
namespace {

constexpr std::size_t most_table_bytes = 1U << 28U;
constexpr std::size_t most_fasta_bytes = 1U << 30U;
constexpr std::size_t most_genes = 1'000'000;

char base_of(char letter) {
  auto const upper = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return upper == 'U' ? 'T' : upper;
}

bool is_stop(std::string_view codon) { return codon == "TAA" || codon == "TAG" || codon == "TGA"; }

bool is_nucleic(std::string_view bases) {
  return bases.find_first_not_of("ACGTN") == std::string::npos;
}

// A table of names and rates, whose two columns are found by their headings or are its only ones.
class RateTable {
 public:
  RateTable(io::Path const& path, io::Cells const& name_headings, io::Cells const& rate_headings)
      : table(io::read_text(path, most_table_bytes), path.string()) {
    auto const score = [&](io::Cells const& cells) {
      auto const has = [&](io::Cells const& headings) {
        return std::any_of(cells.begin(), cells.end(), [&](std::string const& cell) {
          return std::count(headings.begin(), headings.end(), io::csv_heading(cell)) > 0;
        });
      };
      return (has(name_headings) ? 1 : 0) + (has(rate_headings) ? 1 : 0);
    };
    auto const is_data = [](io::Cells const& cells) {
      return cells.size() > 1 && io::looks_numeric(cells.back());
    };
    bool const found = table.find_table({score, is_data}) && table.next();
    auto const name = table.first_column(name_headings);
    auto const rate = table.first_column(rate_headings);
    // Another heading over the numbers might be that of a dwell time.
    bool const bare = table.cells().size() == 2 && (table.header().empty() || rate);
    if (!found && name && rate) throw InputError(path.string() + " has no rows under its header");
    if (!found || !(bare || (name && rate))) {
      throw InputError(fmt::format(R"({}: it needs a column headed "{}" and one headed "{}")",
                                   path.string(), name_headings[0], rate_headings[0]));
    }
    rate_column = rate.value_or(1);
    name_column = name.value_or(1 - rate_column);
  }

  [[nodiscard]] bool lacks_rate() const {
    return rate_column >= table.cells().size() || io::is_missing(table.cells()[rate_column]);
  }

  template <class Rate>
  void add(std::string const& name, std::map<std::string, Rate>& rates) const {
    double const rate = rate_in(table, rate_column);
    if (rates.emplace(name, static_cast<Rate>(rate)).first->second != static_cast<Rate>(rate))
      table.refuse(fmt::format("{} has another rate above", io::excerpt(name)));
  }

  io::CsvReader table;
  std::size_t name_column = 0, rate_column = 1;
};

class FastaReader {
 public:
  FastaReader(io::Path const& path, Model const& common, CodonRates const& rates,
              std::map<std::string, double> const& initiation)
      : path_(path), common_(common), rates_(rates), initiation_(initiation) {}

  void read_line(std::string_view text, std::size_t line) {
    text = io::trim(text);
    if (text.empty() || text[0] == ';' || text[0] == '#') return;
    if (text[0] == '>') {
      std::string_view const title = io::trim(text.substr(1));
      return begin_gene(std::string(title.substr(0, title.find_first_of(" \t"))), line);
    }
    if (genes_.empty()) begin_gene(path_.stem().string(), line);
    std::string& bases = genes_.back().bases;
    for (char const letter : text) {
      // GenBank numbers its lines of bases.
      if (letter == ' ' || letter == '\t' || (letter >= '0' && letter <= '9')) continue;
      if (std::isalpha(static_cast<unsigned char>(letter)) == 0) {
        refuse(line, text.find('>') == std::string_view::npos
                         ? "has a character that is no base, in " + io::excerpt(text)
                         : R"(has a ">" that does not start its line)");
      }
      if (bases.size() % codon_bases == 0) codon_lines_.push_back(line);
      bases += base_of(letter);
    }
  }

  std::vector<Gene> finish() {
    if (genes_.empty()) throw InputError(path_.string() + " holds no sequence");
    end_gene();
    return std::move(genes_);
  }

 private:
  [[noreturn]] void refuse(std::size_t line, std::string const& complaint) const {
    throw InputError(fmt::format("{}:{}: gene {} {}", path_.string(), line,
                                 io::excerpt(genes_.back().name), complaint));
  }

  void begin_gene(std::string name, std::size_t line) {
    if (!genes_.empty()) end_gene();
    genes_.push_back({std::move(name), {}, common_});
    if (genes_.size() > most_genes)
      refuse(line, fmt::format("is past the limit of {}", most_genes));
    title_line_ = line;
    codon_lines_.clear();
  }

  void end_gene() {
    auto& [name, bases, model] = genes_.back();
    if (bases.empty()) refuse(title_line_, "has no sequence");
    if (!is_nucleic(bases) && bases.find_first_of("EFILPQ") != std::string::npos)
      refuse(title_line_, "has letters of amino acids; give its coding DNA or RNA");
    if (bases.size() % codon_bases != 0) {
      refuse(title_line_,
             fmt::format("has {} bases, which is no whole number of codons", bases.size()));
    }
    if (codon_lines_.size() > Model::max_sites)
      refuse(title_line_, fmt::format("has over {} codons", Model::max_sites));
    model.sites = static_cast<int>(codon_lines_.size());
    model.footprint = std::min(model.footprint, model.sites);  // It holds one ribosome either way.
    std::vector<float> rates;
    for (int site = 0; site < model.sites; ++site) {
      std::string const codon = bases.substr(site * codon_bases, codon_bases);
      bool const last = site + 1 == model.sites;
      auto const rate = rates_.find(codon);
      if (rate == rates_.end() && !(last && is_stop(codon))) {
        refuse(codon_lines_[site],
               fmt::format("has {} as codon {}, {}which has no rate in tasep.rates",
                           io::excerpt(codon), site + 1, is_stop(codon) ? "a stop codon " : ""));
      }
      if (!last) rates.push_back(rate->second);
      if (last && rate != rates_.end()) model.betas = {rate->second};
    }
    model.rates = std::make_shared<std::vector<float> const>(std::move(rates));
    if (initiation_.empty()) return;
    auto const alpha = initiation_.find(name);
    if (alpha == initiation_.end()) refuse(title_line_, "has no rate in tasep.initiation");
    model.alphas = {alpha->second};
  }

  io::Path const& path_;
  Model const& common_;
  CodonRates const& rates_;
  std::map<std::string, double> const& initiation_;
  std::vector<Gene> genes_;
  std::size_t title_line_ = 0;
  std::vector<std::size_t> codon_lines_;  // Where each codon of the last gene begins.
};

}  // namespace

CodonRates read_codon_rates(io::Path const& path) {
  RateTable file(path, {"codon", "codons", "triplet"}, {"rate", "rates"});
  CodonRates rates;
  do {
    std::string codon = file.table.cell(file.name_column);
    std::transform(codon.begin(), codon.end(), codon.begin(), base_of);
    if (codon.size() != codon_bases || !is_nucleic(codon)) {
      file.table.refuse(
          fmt::format("{} is not a codon", io::excerpt(file.table.cell(file.name_column))));
    }
    // Tables that come from tRNA counts leave the stop codons empty, or at 0.
    if (is_stop(codon) && (file.lacks_rate() || file.table.number(file.rate_column) == 0)) continue;
    file.add(codon, rates);
  } while (file.table.next());
  if (rates.empty()) throw InputError(path.string() + " gives no codon a rate");
  return rates;
}

std::map<std::string, double> read_initiation_rates(io::Path const& path) {
  RateTable file(path, {"gene", "name", "id"}, {"alpha", "initiation", "rate"});
  std::map<std::string, double> rates;
  do {
    file.add(file.table.cell(file.name_column), rates);
  } while (file.table.next());
  return rates;
}

std::vector<Gene> read_genes(io::Path const& path, Model const& common, CodonRates const& rates,
                             std::map<std::string, double> const& initiation) {
  std::string const whole = io::read_text(path, most_fasta_bytes);
  std::string_view text = io::utf8_content(whole, path.string());
  FastaReader reader(path, common, rates, initiation);
  for (std::size_t line = 1; !text.empty(); ++line) {
    std::size_t const end = std::min(text.find_first_of("\r\n"), text.size());
    reader.read_line(text.substr(0, end), line);
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
  return reader.finish();
}

}  // namespace yoke::tasep
