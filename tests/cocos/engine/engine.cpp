#include <cstring>
#include <utility>

#include "scene.h"

namespace cocos2d {
namespace {

std::vector<Ref*> pool;
unsigned lastId = 0;
int living = 0;
Director* director = nullptr;

}  // namespace

Ref::Ref() : _ID(++lastId) { ++living; }

Ref::~Ref() {
    --living;
    if (_luaID != 0 && scriptHooks().objectDied) scriptHooks().objectDied(this);
}

Ref* Ref::autorelease() {
    pool.push_back(this);
    return this;
}

ScriptHooks& scriptHooks() {
    static ScriptHooks hooks;
    return hooks;
}

void drainAutoreleasePool() {
    for (Ref* object : std::exchange(pool, {})) object->release();
}

int liveRefs() { return living; }

MoveBy* MoveBy::create(int frames, const Vec2& distance) {
    auto* move = autoreleased(new MoveBy());
    move->frames_ = frames;
    move->stride_ = {distance.x / static_cast<float>(frames), distance.y / static_cast<float>(frames)};
    return move;
}

bool MoveBy::step(Node* target) {
    target->setPosition(target->getPosition().x + stride_.x, target->getPosition().y + stride_.y);
    return --frames_ == 0;
}

CallFunc* CallFunc::create(const std::function<void(Node*)>& function) {
    auto* call = autoreleased(new CallFunc());
    call->function_ = function;
    return call;
}

bool CallFunc::step(Node* target) {
    function_(target);
    return true;
}

Sequence* Sequence::create(const Vector<Action*>& actions) {
    auto* sequence = autoreleased(new Sequence());
    sequence->actions_ = actions;
    return sequence;
}

bool Sequence::step(Node* target) {
    Action* current = *actions_.begin();
    if (current->step(target)) actions_.eraseObject(current);
    return actions_.size() == 0;
}

Node::~Node() {
    setScriptHandler(0);
    for (Node* child : children_) child->parent_ = nullptr;
}

void Node::addChild(Node* child) {
    children_.pushBack(child);
    child->parent_ = this;
}

void Node::addChild(Node* child, int tag) {
    child->setTag(tag);
    addChild(child);
}

void Node::addChild(Node* child, const std::string& name) {
    child->setName(name);
    addChild(child);
}

void Node::removeChild(Node* child) {
    if (std::count(children_.begin(), children_.end(), child) != 0) child->removeFromParent();
}

void Node::setHint(const char* hint) {
    if (hint != nullptr) hint_ = hint;
}

int Node::measure(const char* text) { return static_cast<int>(std::strlen(text)); }

void Node::removeFromParentAndCleanup(bool cleanup) {
    if (cleanup) actions_ = {};
    if (parent_ != nullptr) std::exchange(parent_, nullptr)->children_.eraseObject(this);
}

Node* Node::getChildByTag(int tag) const {
    for (Node* child : children_) {
        if (child->tag_ == tag) return child;
    }
    return nullptr;
}

Map<std::string, Node*> Node::getChildrenByName() const {
    Map<std::string, Node*> named;
    for (Node* child : children_) named.insert(child->name_, child);
    return named;
}

void Node::adoptAll(const Map<std::string, Node*>& children) {
    for (const auto& [name, child] : children) {
        child->setName(name);
        addChild(child);
    }
}

Action* Node::runAction(Action* action) {
    actions_.pushBack(action);
    return action;
}

void Node::stopAction(Action* action) {
    if (action != nullptr) actions_.eraseObject(action);
}

void Node::visit() {
    for (Action* action : Vector<Action*>(actions_)) {
        const bool done = action->step(this);
        if (done && std::count(actions_.begin(), actions_.end(), action) != 0) actions_.eraseObject(action);
    }
    for (Node* child : Vector<Node*>(children_)) child->visit();
}

void Node::setScriptHandler(int handler) {
    if (handler_ != 0 && scriptHooks().freeHandler) scriptHooks().freeHandler(handler_);
    handler_ = handler;
}

int Node::emit(const std::string& event) {
    return handler_ != 0 ? scriptHooks().runHandler(handler_, this, event.c_str()) : 0;
}

std::string Node::emitAndEcho(const char* event) {
    emit("first");
    emit("second");
    return event;
}

Tally Node::emitTwice() {
    Tally tally;
    tally.add(emit("first"));
    tally.add(emit("second"));
    return tally;
}

int Node::samplesAt(Quality quality) {
    static constexpr int kSamples[] = {1, 4};
    return kSamples[static_cast<int>(quality)];
}

Sprite* Sprite::create(const std::string& file) {
    auto* sprite = autoreleased(new Sprite());
    sprite->file_ = file;
    return sprite;
}

void* ComponentLua::getScriptObject() const {
    scriptHooks().pushScript();
    return nullptr;
}

Director::Director() : scene_(new Node()) {}

Director::~Director() { scene_->release(); }

Director* Director::getInstance() {
    if (director == nullptr) director = new Director();
    return director;
}

void Director::mainLoop() {
    scene_->visit();
    drainAutoreleasePool();
}

void Director::end() { std::exchange(director, nullptr)->release(); }

}  // namespace cocos2d
