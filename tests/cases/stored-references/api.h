// C++ stores the address of an argument, even one that the call has converted.
#pragma once
#include <genbindings/annotate.h>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
namespace api {
struct Texture {
    inline static int live = 0;
    explicit Texture(std::string text) : name(std::move(text)) { ++live; }
    Texture(const Texture&) = delete;
    ~Texture() { --live; }
    std::string name;
};
struct Point { float x = 0, y = 0; };
class Parser { const std::string& text_; public: explicit Parser(const std::string& text) : text_(text) {} std::string text() const { return text_; } };
class Lexer { std::string_view text_; public: explicit Lexer(const std::string& text) : text_(text) {} std::string_view text() const { return text_; } };
class Path { const std::vector<int>* steps_; public: explicit Path(const std::vector<int>& steps) : steps_(&steps) {} void setSteps(const std::vector<int>& steps) { steps_ = &steps; } int last() const { return steps_->back(); } };
class Atlas { const std::vector<Texture*>& all_; public: explicit Atlas(const std::vector<Texture*>& all) : all_(all) {} std::string first() const { return all_[0]->name; } };
class Follower { const Point& target_; public: explicit Follower(const Point& target) : target_(target) {} float x() const { return target_.x; } };
class Counter { int& count_; public: explicit Counter(int& count) : count_(count) {} int next() { return ++count_; } };
class Limit { const std::optional<int>& most_; public: Limit(int, const std::optional<int>& most) : most_(most) {} int most() const { return most_.value_or(-1); } };
class Mesh { const int* indices_; int count_; public: Mesh(GB_ARRAY(count) const int* indices, int count) : indices_(indices), count_(count) {} int last() const { return indices_[count_ - 1]; } };
class Log { const void* line_ = nullptr; public: void add(const std::string& line) { line_ = &line; } std::string line() const { return *static_cast<const std::string*>(line_); } };
class Button { const std::function<int()>* press_ = nullptr; int* total_ = nullptr; public: void on(const std::function<int()>& press) { press_ = &press; } void setTotal(int& total) { total_ = &total; } int press() { return *total_ += (*press_)(); } };
struct Name { Name(const char* from) : text(from) {} const char* text; std::string padding; };
struct Alias { Alias(const std::string& from) : text(&from) {} const std::string* text; std::string padding; };
class Person {
    const Name* name_ = nullptr;
    const Alias* alias_ = nullptr;
public:
    void setName(const Name& name) { name_ = &name; }
    void setAlias(const Alias& alias) { alias_ = &alias; }
    const Name& name() const { return *name_; }
    std::string both() const { return name_->text + *alias_->text; }
};

// Factories and builders.
class Sprite {
    Texture* texture_ = nullptr;
public:
    static std::unique_ptr<Sprite> make(Texture* texture) { auto made = std::make_unique<Sprite>(); made->texture_ = texture; return made; }
    Sprite with(Texture& texture) const { Sprite copy = *this; copy.texture_ = &texture; return copy; }
    void setTexture(Texture* texture, int /*frame*/) { texture_ = texture; }
    std::string name() const { return texture_->name; }
};
inline Lexer lex(const std::string& text) { return Lexer(text); }
inline std::optional<Lexer> tryLex(const std::string& text) { return Lexer(text); }

// Setters with one slot, whatever else their class has.
class Tracker {
    Texture* target_ = nullptr;
    std::map<Texture*, int> scores_;
    std::map<std::string, Texture*> named_;
public:
    void setTarget(Texture* target, int /*frames*/) { target_ = target; }
    void setFocus(Texture* focus) { target_ = focus; }
    void setNamed(const std::string& name, Texture* texture) { named_[name] = texture; }
};

// Setters with several slots.
struct Node { int id = 0; };
class Material {
    Texture* units_[2] = {};
    std::map<Node*, Texture*> overrides_;
public:
    void setTexture(Texture* texture, int unit) { units_[unit] = texture; }
    void setOverride(Node* node, Texture* texture) { overrides_[node] = texture; }
    std::string names() const {
        std::string all = units_[0]->name + units_[1]->name;
        for (const auto& [node, texture] : overrides_) all += node->id == 0 ? texture->name.substr(0, 1) : "";
        return all;
    }
};
}  // namespace api
