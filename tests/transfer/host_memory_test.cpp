#include "support/files.hpp"
#include "transfer/device.hpp"

namespace yoke::transfer {
namespace {

class HostMemory : public testing::Test {
 protected:
  HostMemory() { plant("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n"); }
  ~HostMemory() override { remove_all(root_.path); }

  void plant(std::string const& name, std::string const& text) const {
    create_directories((root_.path / name).parent_path());
    io::write_text(root_.path / name, text);
  }

  [[nodiscard]] double free_bytes() const { return free_node_bytes(root_.path); }

 private:
  test::TemporaryFile root_;
};

TEST_F(HostMemory, WithoutALimitIsWhatTheKernelHasAvailable) {
  EXPECT_EQ(free_bytes(), 8000 * 1024);
  plant("proc/self/cgroup", "4:memory:/\n0::/\n");
  plant("sys/fs/cgroup/memory.max", "max\n");
  plant("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(free_bytes(), 8000 * 1024);
}

TEST_F(HostMemory, Version2LeavesTheJobsLimitLessItsUseButForCachedFiles) {
  plant("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
  plant("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
  plant("sys/fs/cgroup/slurm/job_7/memory.max", "5000\n");
  plant("sys/fs/cgroup/slurm/job_7/memory.current", "3000\n");
  plant("sys/fs/cgroup/slurm/job_7/memory.stat", "anon 2300\ninactive_file 500\nactive_file 200\n");
  EXPECT_EQ(free_bytes(), 5000 - 2300);
  plant("sys/fs/cgroup/slurm/job_7/memory.current", "6000\n");
  EXPECT_EQ(free_bytes(), 0);
}

TEST_F(HostMemory, Version1DoesTheSameInTheMemoryControllersTree) {
  plant("proc/self/cgroup", "9:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n0::/other\n");
  std::string const job = "sys/fs/cgroup/memory/slurm/job_7/";
  plant(job + "memory.limit_in_bytes", "5000\n");
  plant(job + "memory.usage_in_bytes", "3000\n");
  plant(job + "memory.stat", "inactive_file 1\ntotal_inactive_file 500\ntotal_active_file 200\n");
  EXPECT_EQ(free_bytes(), 5000 - 2300);
}

TEST_F(HostMemory, AContainerHasItsLimitAtTheTop) {
  plant("proc/self/cgroup", "4:memory:/docker/abc\n");
  plant("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n");
  plant("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n");
  EXPECT_EQ(free_bytes(), 3000);
}

}  // namespace
}  // namespace yoke::transfer
