#include "common.h"

#include <cstdarg>

struct Table {
    int count() const { return static_cast<int>(v.size()); }
    int twice() const { return 2 * v.size(); }
    int get(int i) const { return v[i]; }  //= 0 index v count
    int forwards(std::size_t i) const { return get(static_cast<int>(i)); }  //= 0 index v count
    int byReference(const int& i) const { return v[i]; }  //= 0 index v count
    int asserts(int i) const { assert(i >= 0 && i < count()); return v[i]; }  //= 0 index v count; (@0>=0); (@0<#v)
    int checks(int i) const { if (i < 0 || i >= count()) return 0; return v[i]; }  //=
    int checksByHelper(int i) const { return has(i) ? v[i] : 0; }  //=
    int throws(int i) const { return v.at(i); }  //=
    int wraps(int i) const { return v[i % v.size()]; }  //= (@0%#) index v count; #v divides
    int clamps(int i) const { i = std::min(i, 2); return v[i]; }  //=
    int fromOne(int i) const { return v[i - 1]; }  //= (@0-1) index v count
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

struct Grid {
    static constexpr int kSide = 8;
    int at(int x, int y) const { return v[y * w + x]; }  //= ((@1*w)+@0) index v
    int byHelper(int x, int y) const { return v[offset(x, y)]; }  //= ((@1*w)+@0) index v
    int byLocal(int x, int y) const { const int row = y * size.x; return v[row + x]; }  //= ((@1*size.x)+@0) index v
    int below(int x, int y) const { return at(x, y + 1); }  //= (((@1+1)*w)+@0) index v
    int board(int x, int y) const { return squares[y * kSide + x]; }  //= ((@1*8)+@0) index 64 squares
    int fromTop(std::size_t i) const { return v[v.size() - 1 - i]; }  //= ((#-1)-@0) index v
    int slope(int i) const { return v[i + 1] - v[i - 1]; }  //= (@0+1) index v; (@0-1) index v
    void set(int x, int y) { ++version; v[y * w + x] = 1; }  //= ((@1*w)+@0) index v
    int ifLoaded(int i) const { if (!version) return 0; return v[i - 1]; }  //= (@0-1) index v if (version!=0)
    int beside(int i, bool left) const { return left ? v[i - 1] : v[i + 1]; }  //=
    int clipped(int x, int y) const { return x < 0 || y < 0 || x >= w ? 0 : v[y * w + x]; }  //= ((@1*w)+@0) index v if (@0<w) if (@0>=0) if (@1>=0)
    int tested(int x, int y) const { std::size_t i = y * w + x; return i < v.size() ? v[i] : 0; }  //=
    int leftOf(int i) const { if (i % w == 0) return 0; return v[i - 1]; }  //= w divides
    int twin(int i) const { return (i & 1) ? v[i - 1] : 0; }  //=
    int unlessLast(int y) const { return (y + 1) * w < int(v.size()) ? v[y * w] : 0; }  //= (@0*w) index v if (((@0+1)*w)<#)
    int byByte(int i) const { return v[static_cast<unsigned char>(i) + 1]; }  //=
    int widens(int i) { w += i; return v[w - i]; }  //=
    int widensByHelper(int i) { widen(); return v[w - i]; }  //=
    int hashed(int i) const { return v[static_cast<unsigned char>(i * 31)]; }  //=
    int run(int i, int n) const { int t = 0; for (int k = 0; k < n; ++k) t += v[i + k]; return t; }  //= (@0+(0<@1)) index v
    int onward(int i) const { int t = 0; for (int k = i + 1; k < w; ++k) t += v[k - 1]; return t; }  //= (((@0+1)<w)-1) index v
    int word(int i) const { return squares[i >> 5] + v[i / 32]; }  //= (@0>>5) index 64 squares; (@0/32) index v
    int masked(unsigned i) const { return v[i & (w - 1)]; }  //= (@0&(w-1)) index v
    void box(int x, int y, int n) { for (int j = y; j <= y + n; j++) for (int i = x; i != n; ++i) v[j * w + i] = 1; }  //= (((@1<=(@1+@2))*w)+(@0!=@2)) index v
    void row(int y) { for (int x = 0; x < w; ++x) at(x, y); }  //= ((@0*w)+(0<w)) index v
    void back(int n) { int i; for (i = n - 1; i >= 0; --i) v[i] = 0; for (i = n; i > 0; --i) squares[i] = 0; }  //= (0<=(@0-1)) index v; ((0<@0)+1) index 64 squares
    void quad(int i) { for (int k = 0; k < 4; ++k) v[4 * i + k] = 0; }  //= ((4*@0)+(0<4)) index v
    void upToSize(int n) { for (int i = 0; i < n && i < w; ++i) v[i] = 0; }  //=
    void clamped(int n) { if (n > w) return; for (int i = 0; i < n; ++i) v[i] = 0; }  //=
    int search(int n) const { for (int i = 0; i < n; ++i) if (!v[i]) return i; return n; }  //=
    void sentinel(int n) { for (int i = 0; i < n; ++i) { if (!v[i]) break; } }  //=
    void skips(int n) { for (int i = 0; i < n; ++i) { v[i] = 0; ++i; } }  //=
    void shrinks(int n) { for (int i = 0; i < n; ++i) { v[i] = 0; --n; } }  //=
    void strides(int n) { for (int i = 0; i < n; i += 2) v[i] = 0; }  //=
    void extends(int n) { for (int i = 1; i < n; ++i) { const int last = v[i - 1]; v.push_back(last); } }  //=
    void some(int n) { for (int i = 0; i < n; ++i) if (chance()) v[i] = 0; }  //=
    void others(int n) { for (int i = 0; i < n; ++i) { if (chance()) continue; v[i] = 0; } }  //=
    void unlessNone(int n) { for (int i = 0; i < n; ++i) v[n - 1] += i; }  //=
    void noColumns(int n, int m) { for (int j = 0; j < n; ++j) for (int i = 0; i < m; ++i) v[j] = 1; }  //=
    void drifts(int n, int k) { for (int i = 0; i < n; ++i) { v[i - k] = 1; k++; } }  //=
    void untilThrown(int n) { try { for (int i = 0; i < n; ++i) v[i] = v.at(i); } catch (...) {} }  //=
    int lowByte(int i) const { const unsigned char b = i; return v[b >> 6]; }  //=
    int byCharacter(signed char c) const { return squares[static_cast<unsigned char>(c) >> 2]; }  //=
    int top(int i) const { return v[static_cast<unsigned>(i) / 8ULL]; }  //= ((@0|0)/8) index v
    int scattered(unsigned i) const { const unsigned h = i * 2654435761U; return v[(h * 4ULL) >> 32]; }  //=
    void around(int x) { for (int d = -1; d <= 1; ++d) clipped(x + d, 0); }  //=
    int scaled(int i) const { return v[int(i * 0.5)]; }  //=

private:
    int offset(int x, int y) const { return y * width() + x; }
    int width() const { return w; }
    void widen() { ++w; }
    struct Size { int x, y; } size;
    std::vector<int> v;
    int squares[64], w, version;
};

struct Pile {
    int top() const { return v.back(); }  //= 0 index v
    int pop() { assert(!v.empty()); const int last = top(); v.pop_back(); return last; }  //= 0 index v
    int first() const { return v[0] + waiting.front(); }  //= 0 index v; 0 index waiting
    int last() const { return v[v.size() - 1]; }  //= (#-1) index v
    int frame() const { return v[at.index]; }  //= at.index index v
    void remove(int i) { v.erase(v.begin() + i); }  //= 0 index v
    void removeFrom(int i) { v.erase(v.begin() + i, v.end()); }  //= 0 position v
    void insert(int i) { v.insert(v.begin() + i, 1); }  //= 0 position v
    int nth(int i) const { return *std::next(waiting.begin(), i); }  //= 0 index waiting
    int advanced(int i) const { auto one = waiting.begin(); std::advance(one, i); return *one; }  //= 0 index waiting
    int orNone(int i) const { auto one = v.begin() + i; return one == v.end() ? 0 : *one; }  //= 0 position v
    int wraps(int i) const { auto one = v.begin() + i; if (one == v.end()) one = v.begin(); return *one; }  //= 0 position v
    int byAlias(int n) { Pile* me = this; me->count = 2; return n / count; }  //=
    int byAccessor(int n) { counter() = 2; return n / count; }  //=
    int& counter() { return count; }
    int tested() const { return v.empty() ? 0 : v.back(); }  //=
    bool isLarge() const { return !v.empty() && v.back() > 9; }  //=
    int returns() const { if (v.empty()) return 0; return v.back(); }  //=
    int throws() const { if (v.empty()) throw 0; return v.back(); }  //=
    int flagged() const { switch (count) { case 1: return v.back(); } return 0; }  //=
    void drains() { while (count--) v.pop_back(); }  //=
    int adds() { v.push_back(1); return top(); }  //=
    int refills() { if (v.empty()) v = {1}; return v.back(); }  //=
    int loads() { load(); return v.back(); }  //=
    int rewinds() { at = {}; return frame(); }  //=
    int rewindsByHelper() { rewind(*this); return frame(); }  //=
    int reads(std::FILE* file) { std::fread(&at, sizeof at, 1, file); return frame(); }  //=
    const int* data() const { return &v[0]; }  //=
    const int* dataByFront() const { return &v.front(); }  //=
    char initial() const { return name[0]; }  //=
    std::function<int()> later() const { return [this] { return v.back(); }; }  //=
    virtual int peek() const { return v.back(); }  //=
    int mean() const { return at.index / count; }  //= count divides
    int share(int n) { count /= n; return 100 % v.size(); }  //= @0 divides; #v divides
    int meanOrNone() const { return count ? at.index / count : 0; }  //=
    int counted() { ++count; return mean(); }  //=
    int atLeastOne(int n) const { n = std::max(n, 1); return count / n + count / 2; }  //=
    double ratio(int n) const { return 1.0 / n; }  //=

private:
    static void rewind(Pile& pile) { pile.at.index = 0; }
    void load();
    struct Cursor { int index; } at;
    std::vector<int> v;
    std::list<int> waiting;
    std::string name;
    int count;
};

struct Cell { int x, y; void clamp() { x = 0; } };

struct Field {
    int at(Cell c) const { return v[c.y * w + c.x]; }  //= ((@0.y*w)+@0.x) index v
    int byReference(const Cell& c) const { return at(c.x, c.y); }  //= ((@0.y*w)+@0.x) index v
    int ifInside(Cell c) const { return has(c) ? at(c) : 0; }  //=
    int clamps(Cell c) const { c.clamp(); return v[c.x]; }  //=
    int resets(Cell c) const { c.x = 0; return v[c.x]; }  //=
    int raw(unsigned i) const { assert(i < count && "in range"); return data[i]; }  //= (@0<count)
    int next(unsigned i) const { return raw(i + 1); }  //= ((@0+1)<count)
    void aborts(int n) { if (n <= 0 || n > 2 * w) std::abort(); }  //= (@0>0); (@0<=(2*w))
    void byHelper(int n) { assert(fits(n)); }  //= (@0>=0); (@0<w)
    void throws(int n) { if (n <= 0) throw n; }  //=
    void either(int n) { assert(n > 0 || w > 0); }  //=
    void ifAny(int n) { if (w) assert(n > 0); }  //=
    void own() { assert(w > 0); }  //=
    void grown(unsigned i) { ++count; raw(i); }  //=

private:
    int at(int x, int y) const { return v[y * w + x]; }
    bool fits(int n) const { return n >= 0 && n < w; }
    bool has(Cell c) const { return c.x >= 0 && c.x < w; }
    std::vector<int> v;
    int *data, w;
    unsigned count;
};

struct Book {
    int page(const std::string& name) const { return pages.find(name)->second; }  //= 0 key of pages
    int asserted(int id) const { auto it = ids.find(id); assert(it != ids.end()); return it->second; }  //= 0 key of ids
    void tear(int id) { ids.erase(ids.find(id)); }  //= 0 key of ids
    int tested(int id) const { auto it = ids.find(id); return it == ids.end() ? 0 : it->second; }  //=
    int orFirst(int id) const { auto it = ids.find(id); if (it == ids.end()) it = ids.find(1); return it->second; }  //=
    int ensured(int id) { ensure(id); return asserted(id); }  //=
    void erases(int id) { ids.erase(id); }  //=
    int throws(int id) const { return ids.at(id); }  //=

private:
    void ensure(int id) { ids[id] += 0; }
    std::map<std::string, int> pages;
    std::unordered_map<int, int> ids;
};

struct Vector {
    float& at(int i) { return (&x)[i]; }  //= 0 index 3 x
    float tail(int i) const { return (&y)[i]; }  //= 0 index 2 y
    float x, y, z;
};

inline int sum(const char* s, int n) { int t = 0; for (int i = 0; i < n; ++i) t += s[i]; return t; }  //= 1 length of 0
inline int down(const char* s, int n) { int t = 0; while (n--) t += *s++; return t; }  //= 1 length of 0
inline int toEnd(const char* s, int n) { return std::count(s, s + n, 'x'); }  //= 1 length of 0
inline int forwarded(int scale, const char* s, int n) { return scale * sum(s, n); }  //= 2 length of 1
inline std::string cut(const char* s, std::size_t n) { return std::string(s, std::min(n, std::strlen(s))); }  //=
inline std::string cutIfLong(const char* s, std::size_t n) { return std::strlen(s) <= n ? s : std::string(s, n); }  //=
inline std::string cutBadly(const char* s, std::size_t n) { return n < std::strlen(s) ? "" : std::string(s, n); }  //= 1 length of 0
inline std::string orAllShort(const char* s, int n) { if (n < 0) n = std::strlen(s); return n > 9 ? "" : std::string(s, n); }  //= 1 length of 0
inline std::string orAll(const char* s, int n) { if (n < 0) n = std::strlen(s); return std::string(s, n); }  //= 1 length of 0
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
