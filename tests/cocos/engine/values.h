// The value types of a small engine with the names and habits of cocos2d-x.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace cocos2d {

class Vec2 {
public:
    float x = 0;
    float y = 0;
};

class Vec3 {
public:
    float x = 0;
    float y = 0;
    float z = 0;
};

class Size {
public:
    float width = 0;
    float height = 0;
};

class Rect {
public:
    Vec2 origin;
    Size size;
};

class Mat4 {
public:
    float m[16] = {};
};

struct Color4B {
    unsigned char r = 0;
    unsigned char g = 0;
    unsigned char b = 0;
    unsigned char a = 0;
};

struct PhysicsMaterial {
    float density = 0;
    float friction = 0;
};

class Value;
using ValueVector = std::vector<Value>;
using ValueMap = std::unordered_map<std::string, Value>;
using ValueMapIntKey = std::unordered_map<int, Value>;

class Value {
public:
    enum class Type { NONE, INTEGER, FLOAT, DOUBLE, BOOLEAN, STRING, VECTOR, MAP, INT_KEY_MAP };

    Value() = default;
    explicit Value(int number) : type_(Type::INTEGER), number_(number) {}
    explicit Value(double number) : type_(Type::DOUBLE), number_(number) {}
    explicit Value(bool truth) : type_(Type::BOOLEAN), number_(truth ? 1 : 0) {}
    explicit Value(std::string text) : type_(Type::STRING), text_(std::move(text)) {}
    explicit Value(ValueVector list) : type_(Type::VECTOR), list_(std::move(list)) {}
    explicit Value(ValueMap map) : type_(Type::MAP), map_(std::make_shared<ValueMap>(std::move(map))) {}
    explicit Value(ValueMapIntKey map)
        : type_(Type::INT_KEY_MAP), intKeyMap_(std::make_shared<ValueMapIntKey>(std::move(map))) {}

    Type getType() const { return type_; }
    bool isNull() const { return type_ == Type::NONE; }
    bool asBool() const { return number_ != 0; }
    double asDouble() const { return number_; }
    std::string asString() const { return text_; }
    const ValueVector& asValueVector() const { return list_; }
    const ValueMap& asValueMap() const { return *map_; }
    const ValueMapIntKey& asIntKeyMap() const { return *intKeyMap_; }

private:
    Type type_ = Type::NONE;
    double number_ = 0;
    std::string text_;
    ValueVector list_;
    std::shared_ptr<ValueMap> map_;
    std::shared_ptr<ValueMapIntKey> intKeyMap_;
};

}  // namespace cocos2d
