// Each rule about a pointer, once as an annotation and once in the ini.
#pragma once
#include <genbindings/annotate.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>
namespace api {
struct Point { int x = 0, y = 0; };
inline bool split(int n, GB_OUT int* high, int* low) { *high = n / 10; *low = n % 10; return n > 9; }
inline void twice(GB_INOUT double* v) { *v *= 2; }
inline bool toggle(const char*, bool* open = nullptr, int flags = 3) { if (open) *open = !*open; return flags == 3; }
inline void locate(GB_OUT Point* p, GB_OUT const char** name) { *p = {1, 2}; *name = "here"; }
inline int sum(GB_ARRAY(count) const int* values, unsigned char count) { int s = 0; while (count) s += values[--count]; return s; }
inline int spanX(int count, const Point* points) { return points[count - 1].x - points[0].x; }
inline void squares(GB_OUT GB_ARRAY(n) int* out, int n) { for (int i = 0; i < n; ++i) out[i] = i * i; }
inline void negate(GB_ARRAY(3) float* v) { for (int i = 0; i < 3; ++i) v[i] = -v[i]; }
inline int checksum(GB_BYTES(size) const void* data, std::size_t size) { int s = 0; while (size) s += static_cast<const unsigned char*>(data)[--size]; return s; }
inline void label(char* buffer, int size) { std::snprintf(buffer, static_cast<std::size_t>(size), "label"); }
inline int* unknown(int* p) { return p; }

class Blob {
public:
    GB_BYTES(size) const unsigned char* data() const { return bytes_; }
    const int* numbers() const { return numbers_; }
    int size() const { return 3; }
    GB_LIGHT void* tag() { return this; }
    bool isTag(void* p) const { return p == this; }
    void* user = nullptr;
private:
    unsigned char bytes_[3] = {1, 0, 2};
    int numbers_[3] = {7, 8, 9};
};

GB_PRINTF inline std::string format(int width, const char* text, ...) {
    char out[64];
    va_list rest;
    va_start(rest, text);
    std::vsnprintf(out, sizeof out, text, rest);
    va_end(rest);
    return std::string(static_cast<std::size_t>(width), ' ') + out;
}
inline int length(GB_NOT_NULL const char* text) { return static_cast<int>(std::strlen(text)); }
inline int xOf(const Point* p) { return p->x; }

class Button {
public:
    void setHandler(GB_CALLBACK(data) int (*handler)(int, void*), void* data) { handler_ = handler; data_ = data; }
    int press(int n) { return handler_ ? handler_(n, data_) : -1; }
private:
    int (*handler_)(int, void*) = nullptr;
    void* data_ = nullptr;
};
inline void each(void* data, void (*visit)(void*, const char*)) { visit(data, "a"); visit(data, "b"); }
}  // namespace api
