#pragma once

#include "lanes.hpp"

namespace yoke::engines::batched {

// The rows of a table that a solver goes over again and again. A GPU holds the first few in its
// registers meanwhile.
template <class View, class Record, int on_gpu>
class Rows {
 public:
  YOKE_INLINE Rows(View const& view, Table<Record> table, int count)
      : view_(view), table_(table), count_(count) {
    // Each gets a value, or its registers would stay taken from one step to the next.
    YOKE_UNROLLED
    for (int i = 0; i != held; ++i) rows_[i] = i < count_ ? view_.load(table_, i) : Row();
  }

  // Makes the rows too. Those that are held never reach the table, apart from their impulses.
  template <class Make>
  YOKE_INLINE Rows(View const& view, Table<Record> table, int count, Make const& make)
      : view_(view), table_(table), count_(count) {
    YOKE_UNROLLED
    for (int i = 0; i != held; ++i) rows_[i] = i < count_ ? make(i) : Row();
    YOKE_ROLLED
    for (int i = held; i < count_; ++i) view_.store(table_, i, make(i));
  }

  template <class Use>
  YOKE_INLINE void read(Use const& use) const {
    YOKE_UNROLLED
    for (int i = 0; i != held; ++i) {
      if (i >= count_) return;
      use(rows_[i]);
    }
    YOKE_ROLLED
    for (int i = held; i < count_; ++i) use(view_.load(table_, i));
  }

  // Lets `change` alter each row's impulse.
  template <class Change>
  YOKE_INLINE void update(Change const& change) {
    YOKE_UNROLLED
    for (int i = 0; i != held; ++i) {
      if (i >= count_) return;
      change(rows_[i]);
    }
    YOKE_ROLLED
    for (int i = held; i < count_; ++i) update_in_table(i, change);
  }

  template <class Change>
  YOKE_INLINE void update_backward(Change const& change) {
    YOKE_ROLLED
    for (int i = count_ - 1; i >= held; --i) update_in_table(i, change);
    YOKE_UNROLLED
    for (int i = held - 1; i >= 0; --i) {
      if (i < count_) change(rows_[i]);
    }
  }

  // Brings the table's impulses up to date.
  YOKE_INLINE void flush() const {
    if constexpr (held > 0) {
      YOKE_UNROLLED
      for (int i = 0; i < held; ++i) {
        if (i < count_) view_.store(table_, i, rows_[i].impulse);
      }
    }
  }

 private:
  using Row = decltype(std::declval<View>().load(Table<Record>(), 0));
#ifdef __CUDA_ARCH__
  static constexpr int held = on_gpu;
#else
  static constexpr int held = 0;
#endif

  template <class Change>
  YOKE_INLINE void update_in_table(int i, Change const& change) {
    Row row = view_.load(table_, i);
    change(row);
    view_.store(table_, i, row.impulse);
  }

  View const& view_;
  Table<Record> table_;
  int count_;
  Row rows_[held > 0 ? held : 1];
};

template <int on_gpu, class View, class Record>
YOKE_INLINE Rows<View, Record, on_gpu> rows_of(View const& view, Table<Record> table, int count) {
  return {view, table, count};
}

}  // namespace yoke::engines::batched
