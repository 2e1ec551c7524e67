#include "api.h"
namespace api {
bool raw(Node* node) { return !node; }
bool shared(const std::shared_ptr<Node>& node) { return !node; }
bool unique(std::unique_ptr<Node> node) { return !node; }
bool lent(const std::unique_ptr<Node>& node) { return !node; }
bool text(const char* value) { return !value; }
bool wide(const wchar_t* value) { return !value; }
bool light(void* data) { return !data; }
bool handler(void (*function)(void*), void*) { return !function; }
bool weak(std::weak_ptr<Node> node) { return node.expired(); }
bool callback(std::function<void()> function) { return !function; }
bool byAnnotation(Node* node) { return !node; }
bool byAttribute(Node* node) { return !node; }
bool byRule(Node* node) { return !node; }
bool byDefault(std::shared_ptr<Node> node, int) { return !node; }
std::string named(const char* name) { return name ? name : "null"; }
bool forbidden(Node* node) { return node->x == 0; }
int choose(Node*) { return 1; }
int choose(int) { return 2; }
int prefer(Node*) { return 1; }
int prefer(const char*) { return 2; }

int xOf(gsl::not_null<Node*> node) { return node.get()->x; }
int xOfShare(const gsl::not_null<std::shared_ptr<Node>>& node) { return node.get()->x; }
gsl::not_null<Node*> firstOf(const std::vector<gsl::not_null<Node*>>& nodes) { return nodes[0]; }
Node* make() { return new Node; }
void dispose(Node* node) { delete node; }
struct Hidden {
    Shelf::Slot slot;
    const Node* node;
};
Shelf::Shelf() : hidden(new Hidden{}) {}
Shelf::~Shelf() { delete hidden; }
int Shelf::x() const { return hidden->node->x; }
Shelf::Slot* slotOf(Shelf& shelf) { return &shelf.hidden->slot; }
void shelve(const Node& node, Shelf& shelf) { shelf.hidden->node = &node; }
std::string print(int, const char* format, ...) {
    char line[64];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return line;
}
}  // namespace api
