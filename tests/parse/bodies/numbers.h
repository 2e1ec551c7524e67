#include "common.h"

#include <cstdarg>

struct Table {
    int count() const { return static_cast<int>(v.size()); }
    int twice() const { return 2 * v.size(); }
    int get(int i) const { return v[i]; }  //= 0 index v count
    int forwards(std::size_t i) const { return get(static_cast<int>(i)); }  //= 0 index v count
    int byReference(const int& i) const { return v[i]; }  //= 0 index v count
    int asserts(int i) const { assert(i >= 0 && i < count()); return v[i]; }  //= 0 index v count
    int checks(int i) const { if (i < 0 || i >= count()) return 0; return v[i]; }  //=
    int checksByHelper(int i) const { return has(i) ? v[i] : 0; }  //=
    int throws(int i) const { return v.at(i); }  //=
    int wraps(int i) const { return v[i % v.size()]; }  //=
    int clamps(int i) const { i = std::min(i, 2); return v[i]; }  //=
    int fromOne(int i) const { return v[i - 1]; }  //=
    void grows(int i) { v.resize(i + 1); v[i] = 1; }  //=
    int fixed(int i) const { return array[i]; }  //= 0 index 4 array
    int standard(int i) const { return three[i]; }  //= 0 index 3 three
    int grid(int i, int j) const { return cells[i][j]; }  //= 0 index 2 cells; 1 index 5 cells.0
    int hidden(int i) const { return impl->values[i]; }  //= 0 index hiddenCount
    int hiddenCount() const { return impl->values.size(); }
    int key(int i) { return map[i]; }  //=
    bool has(int i) const { return i >= 0 && i < count(); }

private:
    struct Impl { std::vector<int> values; };
    std::vector<int> v;
    int array[4], cells[2][5];
    std::array<int, 3> three;
    std::unique_ptr<Impl> impl;
    std::map<int, int> map;
};

inline int sum(const char* s, int n) { int t = 0; for (int i = 0; i < n; ++i) t += s[i]; return t; }  //= 1 length of 0
inline int down(const char* s, int n) { int t = 0; while (n--) t += *s++; return t; }  //= 1 length of 0
inline int toEnd(const char* s, int n) { return std::count(s, s + n, 'x'); }  //= 1 length of 0
inline int forwarded(int scale, const char* s, int n) { return scale * sum(s, n); }  //= 2 length of 1
inline std::string text(const char* s, std::size_t n) { return std::string(s, n); }  //= 1 length of 0
inline void append(std::string& to, const char* s, std::size_t n) { to.append(s, n); }  //= 2 length of 1
inline void copy(const void* s, std::size_t n) { char to[8]; std::memcpy(to, s, n); }  //= 1 length of 0
inline int objects(const T* all, int n) { int t = 0; for (int i = 0; i != n; i++) t += all[i].n; return t; }  //= 1 length of 0
inline int repeats(const char* s, int n) { int t = 0; for (int i = 0; i < n; ++i) t += s[0] + std::strlen(s); return t; }  //=
inline int atMost(const char* s, int n) { return std::strncmp(s, "x", n); }  //=
inline void direct(const char* s) { std::printf(s, 1); }  //= 0 format
inline void log(const char* s, ...) { va_list a; va_start(a, s); char b[9]; std::vsnprintf(b, 9, s, a); va_end(a); }  //= 0 format
inline void logs(const std::string& s) { log(s.c_str()); }  //= 0 format
inline void quoted(const char* s) { std::fprintf(stderr, "%s", s); }  //=
