// Nodes, actions and the director.
#pragma once

#include "ref.h"
#include "values.h"

namespace cocos2d {

class Node;

enum class Quality { LOW, HIGH };

/// Not a Ref, and small.
class Tally {
public:
    int get() const { return count_; }
    void add(int count) { count_ += count; }

private:
    int count_ = 0;
};

class Clonable {
public:
    virtual ~Clonable() = default;
    int cloneCount() const { return 0; }
};

class Action : public Ref, public Clonable {
public:
    Action() = default;
    /// True once it is done.
    virtual bool step(Node* /*target*/) { return true; }
};

class MoveBy : public Action {
public:
    static MoveBy* create(int frames, const Vec2& distance);
    bool step(Node* target) override;

private:
    int frames_ = 0;
    Vec2 stride_;
};

class CallFunc : public Action {
public:
    static CallFunc* create(const std::function<void(Node*)>& function);
    bool step(Node* target) override;

private:
    std::function<void(Node*)> function_;
};

class Sequence : public Action {
public:
    static Sequence* create(const Vector<Action*>& actions);
    bool step(Node* target) override;

private:
    Vector<Action*> actions_;
};

class Node : public Ref {
public:
    struct Statistics {
        int draws = 0;
    };

    Node() = default;
    ~Node() override;
    static Node* create() { return autoreleased(new Node()); }

    void addChild(Node* child);
    void addChild(Node* child, int tag);
    void addChild(Node* child, const std::string& name);
    void removeChild(Node* child);
    void removeFromParent() { removeFromParentAndCleanup(true); }
    void removeFromParentAndCleanup(bool cleanup);
    const Node* getParent() const { return parent_; }
    Node* getChildByTag(int tag) const;
    const Vector<Node*>& getChildren() const { return children_; }
    Map<std::string, Node*> getChildrenByName() const;
    void adoptAll(const Map<std::string, Node*>& children);

    void setTag(int tag) { tag_ = tag; }
    int getTag() const { return tag_; }
    void setName(const std::string& name) { name_ = name; }
    const std::string& getName() const { return name_; }
    void setVisible(bool visible) { visible_ = visible; }
    bool isVisible() const { return visible_; }
    virtual void setPosition(const Vec2& position) { position_ = position; }
    virtual void setPosition(float x, float y) { position_ = {x, y}; }
    virtual const Vec2& getPosition() const { return position_; }
    void setContentSize(const Size& size) { size_ = size; }
    Rect getBoundingBox() const { return {position_, size_}; }
    void setColor(const Color4B& color) { color_ = color; }
    const Color4B& getColor() const { return color_; }
    void setTransform(const Mat4& transform) { transform_ = transform; }
    const Mat4& getTransform() const { return transform_; }
    void setMaterial(const PhysicsMaterial& material) { material_ = material; }
    PhysicsMaterial getMaterial() const { return material_; }
    void setUserValue(const Value& value) { value_ = value; }
    const Value& getUserValue() const { return value_; }
    ValueMap getSummary() const { return {{"tag", Value(tag_)}, {"byId", Value(ValueMapIntKey{{7, Value(name_)}})}}; }
    static std::string kindOf(const Vec2&) { return "Vec2"; }
    static std::string kindOf(const Vec3&) { return "Vec3"; }
    static std::string kindOf(const Size&) { return "Size"; }
    static std::string kindOf(const Rect&) { return "Rect"; }

    static std::string slotOf(int) { return "number"; }
    static std::string slotOf(const std::string&) { return "name"; }
    static std::string slotOf(const Node*) { return "node"; }
    static std::string barOf(Quality) { return "quality"; }
    static std::string barOf(float) { return "percent"; }
    static int levelOf(Quality quality) { return static_cast<int>(quality); }
    static int samplesAt(Quality quality);
    static void forgetStyles() {}
    void setHint(const char* hint);
    std::string getHint() const { return hint_; }
    static int measure(const char* text);
    static std::string styleOf(const std::string& font = "plain", bool bold = true) { return font + (bold ? "!" : ""); }

    Action* runAction(Action* action);
    void stopAction(Action* action);
    int countActions() const { return static_cast<int>(actions_.size()); }
    void visit();
    void setScriptHandler(int handler);
    /// What the script's handler returns.
    int emit(const std::string& event);
    /// Takes a value that only the caller's stack may be holding.
    std::string emitAndEcho(const char* event);
    Tally emitTwice();

    [[deprecated]] int getZOrder() const { return 0; }
    bool operator==(const Node&) const { return true; }
    int depth = 0;

private:
    Node* parent_ = nullptr;
    Vector<Node*> children_;
    Vector<Action*> actions_;
    int tag_ = -1;
    int handler_ = 0;
    bool visible_ = true;
    std::string name_;
    std::string hint_;
    Vec2 position_;
    Size size_;
    Color4B color_;
    Mat4 transform_;
    PhysicsMaterial material_;
    Value value_;
};

class Textured {
public:
    virtual ~Textured() = default;
    virtual std::string getTextureName() const = 0;
    int getTextureId() const { return 1; }
};

class Sprite : public Node, public Textured {
public:
    static Sprite* create() { return create(""); }
    static Sprite* create(const std::string& file);
    const Vec2& getPosition() const override { return Node::getPosition(); }
    std::string getTextureName() const override { return file_; }

private:
    std::string file_;
};

class SpriteQuad : public Sprite {
public:
    SpriteQuad() = default;
};

/// Its node is not at its start.
class SpriteSheet : public Textured, public Node {
public:
    std::string getTextureName() const override { return "sheet"; }
};

struct PhysicsContactData {
    static const int POINT_MAX = 4;
    Vec2 points[POINT_MAX];
    int count;
    Vec2 normal;
};

class PhysicsContact : public Ref {
public:
    static PhysicsContact* create() { return autoreleased(new PhysicsContact()); }
    const PhysicsContactData* getContactData() const { return &data_; }
    const PhysicsContactData* getPreContactData() const { return nullptr; }

private:
    PhysicsContactData data_{{{1, 2}}, 1, {0, -1}};
};

class ComponentLua : public Ref {
public:
    static ComponentLua* create() { return autoreleased(new ComponentLua()); }
    /// Pushes the script's table, and returns null.
    void* getScriptObject() const;
    std::string getKind() const { return "native"; }
};

struct SpriteOptions {
    int scale = 1;
};

/// Not a Ref.
class Stopwatch {
public:
    Stopwatch() { ++running; }
    explicit Stopwatch(Node* listener) : Stopwatch() { laps_ = listener->emitTwice().get(); }
    int getLaps() const { return laps_; }
    ~Stopwatch() { --running; }
    static int countRunning() { return running; }

private:
    static inline int running = 0;
    int laps_ = 0;
};

class Director : public Ref {
public:
    Director();
    ~Director() override;
    static Director* getInstance();
    Node* getRunningScene() const { return scene_; }
    /// One frame: runs the actions, then drains the pool.
    void mainLoop();
    void end();
    int getLiveRefs() const { return liveRefs(); }

private:
    Node* scene_;
};

namespace extension {

class Joystick : public Node {
public:
    static Joystick* create() { return autoreleased(new Joystick()); }
};

}  // namespace extension
}  // namespace cocos2d
