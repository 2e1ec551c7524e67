// Objects that move between members and owners, or that reach a script by a detour.
#pragma once
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <stack>
#include <string>
#include <variant>
#include <vector>
namespace api {
struct Unit {
    static inline int alive = 0;
    Unit() { ++alive; }
    Unit(const Unit& other) : name(other.name), hp(other.hp) { ++alive; }
    Unit& operator=(const Unit&) = default;
    virtual ~Unit() { --alive; }
    std::string name = std::string(40, 'u');
    int hp = 10;
};

class Level {
public:
    Unit* spawn() { return arriving_.emplace_back(std::make_unique<Unit>()).get(); }
    void update(const std::function<void()>& afterArrival) {
        for (auto& one : arriving_) present_.push_back(std::move(one));
        arriving_.clear();
        afterArrival();
        const auto isDead = [](const std::unique_ptr<Unit>& one) { return one->hp <= 0; };
        present_.erase(std::remove_if(present_.begin(), present_.end(), isDead), present_.end());
    }
    void cancel() { arriving_.clear(); }

private:
    std::vector<std::unique_ptr<Unit>> arriving_, present_;
};

class Camp {
public:
    Unit* hire() { return units_.emplace_back(std::make_unique<Unit>()).get(); }
    void bury() {
        const auto isDead = [](const std::unique_ptr<Unit>& one) { return one->hp <= 0; };
        units_.erase(std::remove_if(units_.begin(), units_.end(), isDead), units_.end());
    }
    void muster(std::vector<Unit*>& out) {
        for (auto& one : units_) out.push_back(one.get());
    }

private:
    std::vector<std::unique_ptr<Unit>> units_;
};
class Game {
public:
    Unit* hire() { return camp_->hire(); }
    void tick() { camp_->bury(); }
    void restart() { camp_ = std::make_unique<Camp>(); }

private:
    std::unique_ptr<Camp> camp_ = std::make_unique<Camp>();
};
class Recruiter {
public:
    explicit Recruiter(Camp* camp) : camp_(camp) {}
    Unit* hire() { return camp_->hire(); }

private:
    Camp* camp_;
};

class Squad {
public:
    Squad() = default;
    Squad(const Squad&) = delete;
    ~Squad() {
        for (Unit* one : units_) delete one;
    }
    void add(Unit* one) { units_.push_back(one); }
    void promote(Unit* one) {
        units_.erase(std::find(units_.begin(), units_.end(), one));
        units_.insert(units_.begin(), one);
    }
    void handOver(Unit* one, Squad& to) {
        units_.erase(std::find(units_.begin(), units_.end(), one));
        to.add(one);
    }
    void doom(Unit* one) { doomed_.push_back(one); }
    void flush() {
        for (Unit* one : doomed_) {
            units_.erase(std::find(units_.begin(), units_.end(), one));
            delete one;
        }
        doomed_.clear();
    }

private:
    std::vector<Unit*> units_, doomed_;
};

class Tree {
public:
    Tree() = default;
    Tree(const Tree&) = delete;
    ~Tree() {
        for (Tree* one : branches_) delete one;
    }
    void add(Tree* one) {
        if (std::find(branches_.begin(), branches_.end(), one) == branches_.end()) branches_.push_back(one);
    }
    void addForOneFrame(Tree* one) { passing_.push_back(one); }
    void endFrame() {
        for (Tree* one : passing_) delete one;
        passing_.clear();
    }

private:
    std::vector<Tree*> branches_, passing_;
};

class Screens {
public:
    Unit* push() { return stack_.emplace(std::make_unique<Unit>()).get(); }
    void pop() { stack_.pop(); }
    void choose() { choice_ = Unit(); }
    Unit& chosen() { return std::get<Unit>(choice_); }
    void reset() { choice_ = 0; }

private:
    std::stack<std::unique_ptr<Unit>> stack_;
    std::variant<int, Unit> choice_;
};

struct Roster {
    std::vector<Unit> units{Unit()};
};
inline const Unit& first(const std::vector<Unit>& units) { return units.at(0); }
inline Unit* last(std::vector<Unit>& units) { return units.empty() ? nullptr : &units.back(); }

class Queue {
public:
    void add(Unit* one) { waiting_.push_back(one); }
    void admit() {
        for (Unit* one : waiting_) turns_.push(one);
        waiting_.clear();
    }
    int next() {
        const int hp = turns_.front()->hp;
        turns_.pop();
        return hp;
    }
    void aim(Unit* one) {
        if (one->hp > 0) target_ = one;
    }
    int targetHp() const { return target_ != nullptr ? target_->hp : 0; }

private:
    std::vector<Unit*> waiting_;
    std::queue<Unit*> turns_;
    Unit* target_ = nullptr;
};

struct Shape {
    virtual ~Shape() = default;
    int sides = 4;
};
struct Painted {
    virtual ~Painted() = default;
    int colour = 7;
};
inline std::unique_ptr<Shape> paintedShape() {
    struct Both : Shape, Painted {};
    return std::make_unique<Both>();
}
struct Badge {
    std::string text = std::string(40, 'b');
};
struct Wearer {
    int rank = 0;
    Badge badge;
};
class Gallery {
public:
    void hang(Shape* shape) { painted_.push_back(dynamic_cast<Painted*>(shape)); }
    void takeDown() { painted_.pop_back(); }
    int colour() const { return painted_.back()->colour; }
    void admit(Wearer* one) { visitors_.push_back(one); }
    Badge& lastBadge() { return visitors_.back()->badge; }
    void dismiss() { visitors_.pop_back(); }

private:
    std::vector<Painted*> painted_;
    std::vector<Wearer*> visitors_;
};

class Skin {
public:
    void setModel(Unit* model) { model_ = model; }
    int hp() const { return model_ != nullptr ? model_->hp : 0; }
    std::unique_ptr<Skin> clone() const { return std::make_unique<Skin>(*this); }

private:
    Unit* model_ = nullptr;
};

class Lamp;
class Room {
public:
    void add(Lamp* lamp) { lamps_.push_back(lamp); }
    void remove(Lamp* lamp) { lamps_.erase(std::remove(lamps_.begin(), lamps_.end(), lamp), lamps_.end()); }

private:
    std::vector<Lamp*> lamps_;
};
class Lamp {
public:
    explicit Lamp(Room& room) : room_(room) { room.add(this); }
    Lamp(const Lamp&) = delete;
    ~Lamp() { room_.remove(this); }

private:
    Room& room_;
};

struct Token {
    std::string text = std::string(40, 't');
};
struct Factory {
    virtual ~Factory() = default;
    virtual Unit* create() = 0;
};
class Workshop {
public:
    void order(Factory& factory) { made_.emplace_back(factory.create()); }
    void collect(const std::function<Token*()>& source) { tokens_.push_back(source()); }
    void build(const std::function<Unit*()>& source) { made_.emplace_back(source()); }
    static int inspect(const std::function<Unit*()>& source) { return source()->hp; }
    std::size_t total() const {
        std::size_t sum = 0;
        for (const auto& one : made_) sum += one->name.size();
        for (const Token* one : tokens_) sum += one->text.size();
        return sum;
    }

private:
    std::vector<std::unique_ptr<Unit>> made_;
    std::vector<Token*> tokens_;
};

class Bus {
public:
    void on(const std::string& topic, std::function<void()> listener) { topics_[topic].push_back(std::move(listener)); }
    void emit(const std::string& topic) {
        for (auto& listener : topics_[topic]) listener();
    }

private:
    std::map<std::string, std::vector<std::function<void()>>> topics_;
};
}  // namespace api
