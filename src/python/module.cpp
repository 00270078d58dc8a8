#include <nanobind/stl/filesystem.h>

#include <thread>

#include "bindings.hpp"
#include "core/runtime.hpp"
#include "transfer/device.hpp"

namespace yoke::python {

nb::object text_of(std::string const& bytes) {
  return nb::steal(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace"));
}

void require_kokkos_thread() {
  static std::thread::id const first = std::this_thread::get_id();
  if (std::this_thread::get_id() != first)
    throw std::runtime_error("yoke._core is private: call it through the package");
}

void start_kokkos() {
  require_kokkos_thread();
  static auto const missing = transfer::missing_device();
  if (missing) throw std::runtime_error(*missing);
  ensure_kokkos();
}

}  // namespace yoke::python

NB_MODULE(_core, module) {
  using namespace yoke;
  using namespace python;
  nb::set_leak_warnings(false);  // Gymnasium's registry and daemon threads outlive the module.
  nb::register_exception_translator([](std::exception_ptr const& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (InputError const& error) {
      PyErr_SetObject(PyExc_ValueError, text_of(error.what()).ptr());
    }
  });
  module.attr("backend") = backend_name();

  nb::class_<StopToken>(module, "StopToken")
      .def(nb::init<>())
      .def("request", [](StopToken const& stop) { stop.request(); });

  nb::class_<io::Deck>(module, "Deck")
      .def(nb::init<std::string const&, std::string>())
      .def_static("from_file", &io::Deck::from_file)
      .def("set", &io::Deck::set)
      .def("has", &io::Deck::has);

  bind_environments(module);
  bind_kernels(module);
  bind_policies(module);
  bind_runs(module);
  bind_searches(module);
}
