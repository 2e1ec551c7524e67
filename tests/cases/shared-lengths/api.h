// A length that several arrays share, or that a script could overwrite.
#pragma once
#include <genbindings/annotate.h>
#include <vector>
namespace api {
inline int dot(GB_ARRAY(n) const int* a, GB_ARRAY(n) const int* b, int n) { int sum = 0; for (int i = 0; i < n; ++i) sum += a[i] * b[i]; return sum; }
inline int differing(int n, GB_BYTES(n) const char* a, GB_BYTES(n) const char* b) { int count = 0; for (int i = 0; i < n; ++i) count += a[i] != b[i]; return count; }
inline void copy(GB_OUT GB_ARRAY(n) int* to, GB_ARRAY(n) const int* from, int n) { for (int i = 0; i < n; ++i) to[i] = from[i]; }
struct Strip {
    int store[2] = {1, 2};
    GB_ARRAY(count) const int* data = store;
    int count = 2;
    int spare = 0;
};
inline int count(const std::vector<int>& all) { return static_cast<int>(all.size()); }
}  // namespace api
