// Ownership rules hold in both directions: when Lua calls a method, and when C++ calls Lua's override of it.
#pragma once
#include <genbindings/annotate.h>

#include <memory>
#include <string>
namespace api {
struct Tex {
    inline static int live = 0;
    Tex() { ++live; }
    Tex(const Tex&) = delete;
    ~Tex() { --live; }
    std::string name = std::string(40, 't');
};
struct Mesh { std::string name = std::string(40, 'm'); };
struct Counted {
    inline static int live = 0;
    Counted() { ++live; }
    ~Counted() { --live; }
    GB_RETAIN void grab() { ++count; }
    GB_RELEASE void drop() { if (--count == 0) delete this; }
    GB_REF_COUNT int references() const { return count; }
private:
    int count = 0;
};
class GB_SUBCLASSABLE Factory {
public:
    inline static int live = 0;
    Factory() { ++live; }
    virtual ~Factory() { --live; }
    virtual GB_GIVES_OWNERSHIP Tex* make() { return new Tex; }
    virtual GB_GIVES_OWNERSHIP GB_NOT_NULL Mesh* mesh() { return new Mesh; }
    virtual void give(GB_TAKES_OWNERSHIP Tex* tex) { delete tex; }
    virtual void dispose(GB_DESTROYS Tex* tex) { delete tex; }
    virtual GB_DESTROYS void destroy() { delete this; }
    virtual GB_GIVES_OWNERSHIP Counted* share() { return nullptr; }
    virtual void receive(GB_TAKES_OWNERSHIP Counted* counted) { counted->drop(); }
    virtual GB_GIVES_OWNERSHIP const char* text() { return nullptr; }
    void useFilter() { delete filter(1, new Tex); }
    void useClose() { close(); }
    std::string targetName() const { return target->name; }
protected:
    virtual Tex* filter(int, Tex* tex) { return tex; }
    virtual void close() { delete this; }
    virtual void setTarget(Tex* tex) { target = tex; }
private:
    Tex* target = nullptr;
};
struct GB_SUBCLASSABLE Plugin {
    inline static int live = 0;
    Plugin() { ++live; }
    virtual ~Plugin() { --live; }
    virtual GB_DESTROYS void release() = 0;
    virtual void give(GB_TAKES_OWNERSHIP Tex* tex) = 0;
};
inline bool useMake(Factory& f) { return std::unique_ptr<Tex>(f.make()) != nullptr; }
inline void useMesh(Factory& f) { delete f.mesh(); }
inline void useGive(Factory& f) { f.give(new Tex); }
inline void useGive(Plugin& p) { p.give(new Tex); }
inline void useDispose(Factory& f, GB_DESTROYS Tex* tex) { f.dispose(tex); }
inline int useShare(Factory& f) { Counted* c = f.share(); const int n = c->references(); c->drop(); return n; }
inline void useReceive(Factory& f) { auto* c = new Counted; c->grab(); f.receive(c); }
inline bool hasText(Factory& f) { return f.text() != nullptr; }
inline void finish(std::unique_ptr<Factory> f) { f.release()->destroy(); }
inline void finishByClosing(std::unique_ptr<Factory> f) { f.release()->useClose(); }
inline void kill(GB_DESTROYS Factory* f) { f->destroy(); }
inline void unload(std::unique_ptr<Plugin> p) { p.release()->release(); }
}  // namespace api
