// An override takes and returns what the binding of the same method takes and returns.
#pragma once
#include <genbindings/annotate.h>

#include <cstring>
#include <memory>
#include <string>
#include <vector>
namespace api {
struct Point { int x = 0; };
struct Node { std::string name = std::string(40, 'n'); };
class GB_SUBCLASSABLE Source {
public:
    virtual ~Source() = default;
    virtual bool query(GB_OUT int* value, int key, GB_OUT std::string& text) { *value = key; text = "c++"; return true; }
    virtual void step(GB_INOUT double* value = nullptr) { if (value) *value += 1; }
    virtual void locate(GB_OUT Point* point, GB_OUT Node** node, GB_OUT std::unique_ptr<Node>& made) { point->x = 1; *node = nullptr; made.reset(); }
    virtual int write(GB_BYTES(size) const void* data, std::size_t size) { return size ? static_cast<const char*>(data)[size - 1] : 0; }
    virtual int print(GB_BYTES(end) const char* begin, const char* end) { return static_cast<int>(end - begin); }
    virtual int read(GB_OUT GB_BYTES(room) char* buffer, int room) { std::strncpy(buffer, "abc", static_cast<std::size_t>(room)); return 3; }
    virtual int sum(int count, GB_ARRAY(count) const Point* points) { int s = 0; while (count--) s += points[count].x; return s; }
    virtual void scale(GB_ARRAY(count) float* values, unsigned count) { while (count--) values[count] *= 2; }
    virtual void fill(GB_OUT GB_ARRAY(count) int* values, int count) { while (count--) values[count] = count; }
    virtual void corner(const int from[2], GB_OUT int to[2]) { to[0] = from[1]; to[1] = from[0]; }
    virtual GB_LIGHT int* cookie(GB_LIGHT int* given) { return given; }
    virtual GB_ARRAY(2) const Point* ends() { static const Point both[2] = {{1}, {2}}; return both; }
    int usePeek() { int n = 0; peek(&n); return n; }
protected:
    virtual void peek(int* value) { *value = 7; }
};
inline std::string useQuery(Source& s) { int v = -1; std::string t = "old"; const bool ok = s.query(&v, 4, t); return std::to_string(ok) + std::to_string(v) + t; }
inline double useStep(Source& s) { double v = 1; s.step(nullptr); s.step(&v); return v; }
inline Node* located = nullptr;
inline int useLocate(Source& s) { Point p; std::unique_ptr<Node> made; s.locate(&p, &located, made); return p.x + (made ? 10 : 0); }
inline int locatedSize() { return static_cast<int>(located->name.size()); }
inline int useWrite(Source& s) { return s.write("a\0b!", 3); }
inline int usePrint(Source& s) { const char* text = "hello"; return s.print(text, text + 2) * 10 + s.print(text, text + 5); }
inline std::string useRead(Source& s) { char buffer[8] = "xxxxxxx"; const int n = s.read(buffer, 6); return buffer + std::to_string(n); }
inline int useSum(Source& s) { const Point points[] = {{1}, {2}, {4}}; return s.sum(2, points); }
inline std::vector<float> useScale(Source& s) { std::vector<float> v{1, 2}; s.scale(v.data(), 2); return v; }
inline std::vector<int> useFill(Source& s) { std::vector<int> v{9, 9, 9}; s.fill(v.data(), 3); return v; }
inline std::vector<int> useCorner(Source& s) { const int from[] = {1, 2}; std::vector<int> to(2); s.corner(from, to.data()); return to; }
inline bool useCookie(Source& s) { int n = 0; return s.cookie(&n) == &n; }
inline int useEnds(Source& s) { return s.ends()[1].x; }
}  // namespace api
