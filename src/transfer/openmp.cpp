#include "yoke/transfer/device.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::transfer {

void require_device() {}

std::string device_name() { return host_name(); }

double free_device_bytes() { return free_host_bytes(); }

bool device_shares_host_memory() { return true; }

Stream::Stream() = default;

void Stream::check() const {}

}  // namespace yoke::transfer
