// Reference counting, the autorelease pool, and containers that retain their elements.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

namespace cocos2d {

class Ref {
public:
    Ref(const Ref&) = delete;
    Ref& operator=(const Ref&) = delete;
    virtual ~Ref();

    void retain() { ++count_; }
    void release() {
        if (--count_ == 0) delete this;
    }
    Ref* autorelease();
    unsigned getReferenceCount() const { return count_; }

    unsigned _ID;
    int _luaID = 0;

protected:
    Ref();

private:
    unsigned count_ = 1;
};

/// The engine's way to the script layer.
struct ScriptHooks {
    std::function<void(Ref*)> objectDied;
    std::function<int(int handler, Ref* sender, const char* event)> runHandler;
    std::function<void(int handler)> freeHandler;
    std::function<void()> pushScript;
};
ScriptHooks& scriptHooks();

void drainAutoreleasePool();
int liveRefs();

template <class T>
T* autoreleased(T* object) {
    object->autorelease();
    return object;
}

template <class T>
class Vector {
public:
    Vector() = default;
    Vector(const Vector& other) {
        for (T item : other) pushBack(item);
    }
    Vector& operator=(Vector other) {
        items_.swap(other.items_);
        return *this;
    }
    ~Vector() {
        for (T item : items_) item->release();
    }

    void pushBack(T item) {
        item->retain();
        items_.push_back(item);
    }
    void eraseObject(T item) {
        items_.erase(std::find(items_.begin(), items_.end(), item));
        item->release();
    }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }
    std::size_t size() const { return items_.size(); }

private:
    std::vector<T> items_;
};

template <class K, class V>
class Map {
public:
    void insert(const K& key, V item) {
        retained_.pushBack(item);
        entries_[key] = item;
    }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }
    std::size_t size() const { return entries_.size(); }

private:
    std::map<K, V> entries_;
    Vector<V> retained_;
};

}  // namespace cocos2d
