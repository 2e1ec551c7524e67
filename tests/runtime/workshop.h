// The classes that the runtime's tests bind.
#pragma once

#include <functional>
#include <string>
#include <utility>

namespace workshop {

/// Has a user converter.
struct Percent {
    int value;
};

struct Label {
    std::string name;
};

class Tool {
public:
    explicit Tool(std::string label) : name(std::move(label)) {}
    virtual ~Tool() = default;

    int getWear() const { return wear_; }
    void setWear(int wear) { wear_ = wear; }
    virtual int weight() const { return 1; }

    std::string name;
    const int serial = 7;

private:
    int wear_ = 0;
};

class Hammer : public Tool {
public:
    Hammer() : Tool("hammer") {}
    int weight() const override { return 5; }
};

struct Hook {
    Tool* tool = nullptr;
};

inline Percent half(Percent whole) { return {whole.value / 2}; }
inline std::string kind(Percent) { return "percent"; }
inline std::string kind(int) { return "integer"; }
inline int twice(const std::function<int(int)>& step, int start) { return step(step(start)); }

}  // namespace workshop
