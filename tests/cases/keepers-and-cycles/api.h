// What is kept dies after its keeper, however the keeper is held, and cycles die too.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>
namespace api {
inline std::string deaths;
class Link {
    std::string name_;
    std::vector<Link*> others_;
public:
    inline static int live = 0;
    explicit Link(std::string name) : name_(std::move(name)) { ++live; }
    Link(const Link&) = delete;
    ~Link() { --live; if (deaths.size() < 99) deaths += name_; }
    void attach(Link* other) { others_.push_back(other); }
    Link* first() { return others_.at(0); }
    std::string name() const { return name_; }
    void visit(const std::function<void()>& f) { f(); name_ += "!"; }
    std::function<std::string()> namer() const { return [this] { return name_; }; }
    static Link& global() { static Link link("g"); return link; }
};
struct Holder { Link link{"h"}; };
struct Vault { std::unique_ptr<Link> unique; std::shared_ptr<Link> shared; std::unique_ptr<Link> take() { return std::move(unique); } };
struct Def { const char* title = nullptr; Link* link = nullptr; };
struct Sheet { Def def; };
struct Event { std::string text = "hello"; Def def; };
inline void emit(const std::function<void(Event&)>& f) { Event event; f(event); }
}  // namespace api
