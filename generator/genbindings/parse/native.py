"""Loads libclang and declares its C functions.

The wheel's own `clang.cindex` is not used: it takes longer to import than a small header takes to read, wraps every
call in checks, decodes text strictly and adds its own standard library to each parse.
"""

import ctypes
import importlib.util
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from genbindings.errors import Diagnostic, InputError

# Name without `clang_`, result, arguments. The codes are the keys of the table given to `load`.
_SIGNATURES = """
    createIndex p ii; disposeIndex v p; parseTranslationUnit2 i pzpipiip; disposeTranslationUnit v p;
    saveTranslationUnit i pzi; getTranslationUnitCursor C p; getInclusions v ppp; getCString z S; disposeString v S;
    getNumDiagnostics i p; getDiagnostic p pi; disposeDiagnostic v p; getDiagnosticSeverity i p;
    getDiagnosticSpelling S p; getDiagnosticLocation L p; getChildDiagnostics p p; getNumDiagnosticsInSet i p;
    getDiagnosticInSet p pi; getExpansionLocation v Lpppp; getFileName S p; getCursorLocation L C;
    getCursor C pL; isExpression i i;
    visitChildren i Cpp; visitCXXMethods i Tpp; visitCXXBaseClasses i Tpp; Type_visitFields i Tpp;
    getCursorSpelling S C; getCursorDisplayName S C; getCursorType T C; getCursorSemanticParent C C;
    getCanonicalCursor C C; getCursorDefinition C C; getCursorReferenced C C; getSpecializedCursorTemplate C C;
    getTemplateCursorKind i C; getCXXAccessSpecifier i C; getCursorAvailability i C; getCursorLinkage i C;
    getCursorPlatformAvailability i Cpppppi; getCursorPrintingPolicy p C; getCursorPrettyPrinted S Cp;
    PrintingPolicy_setProperty v pii; PrintingPolicy_dispose v p; getNumOverloadedDecls i C; getOverloadedDecl C Ci;
    getTypedefDeclUnderlyingType T C; getEnumDeclIntegerType T C; getEnumConstantDeclValue q C;
    getEnumConstantDeclUnsignedValue Q C; getFieldDeclBitWidth i C; isVirtualBase i C; EnumDecl_isScoped i C;
    Cursor_getRawCommentText S C; Cursor_getMangling S C; Cursor_hasAttrs i C; Cursor_isAnonymous i C;
    Cursor_isAnonymousRecordDecl i C; Cursor_isInlineNamespace i C; Cursor_isFunctionInlined i C;
    Cursor_getNumArguments i C; Cursor_getArgument C Ci; Cursor_getVarDeclInitializer C C; Cursor_isDynamicCall i C;
    Cursor_getOffsetOfField q C; Cursor_getNumTemplateArguments i C; Cursor_getTemplateArgumentKind i Ci;
    Cursor_getTemplateArgumentType T Ci; Cursor_getTemplateArgumentValue q Ci; getOverriddenCursors v Cpp;
    disposeOverriddenCursors v p; CXXRecord_isAbstract i C; CXXMethod_isConst i C; CXXField_isMutable i C;
    CXXMethod_isStatic i C; CXXMethod_isVirtual i C; CXXMethod_isPureVirtual i C; CXXMethod_isDefaulted i C;
    CXXMethod_isExplicit i C; CXXMethod_isCopyAssignmentOperator i C; CXXMethod_isMoveAssignmentOperator i C;
    CXXConstructor_isCopyConstructor i C; CXXConstructor_isMoveConstructor i C;
    CXXConstructor_isDefaultConstructor i C; getTypeSpelling S T; getCanonicalType T T; getUnqualifiedType T T;
    getTypeDeclaration C T; getPointeeType T T; getArrayElementType T T; getArraySize q T; getResultType T T;
    getNumArgTypes i T; getArgType T Ti; isFunctionTypeVariadic i T; getExceptionSpecificationType i T;
    isConstQualifiedType i T; isVolatileQualifiedType i T; Type_getNamedType T T; Type_getSizeOf q T;
    Type_getAlignOf q T; Type_getCXXRefQualifier i T; Type_getNumTemplateArguments i T;
    Type_getTemplateArgumentAsType T Ti; getCursorUSR S C; getCursorBinaryOperatorKind i C;
    getCursorUnaryOperatorKind i C; Cursor_Evaluate p C; EvalResult_getAsLongLong q p; EvalResult_dispose v p;
    Cursor_hasVarDeclGlobalStorage i C; Location_isInSystemHeader i L; getCursorExtent R C; getRangeEnd L R;
    Type_getNullability i T; Type_getModifiedType T T; Cursor_getCommentRange R C; getRangeStart L R;
    getCursorTLSKind i C
"""
_REMEDY = "give --libclang the library of LLVM 21 or later, or leave it out to use the bundled one"


class _Functions:
    """Gains one attribute for each signature. A process can hold only one libclang."""

    path: Path | None = None


clang: Any = _Functions()


def _bundled_folder() -> Path:
    spec = importlib.util.find_spec("clang")
    for folder in (spec and spec.submodule_search_locations) or ():
        if Path(folder, "native", "resource").is_dir():
            return Path(folder, "native")
    raise InputError(Diagnostic("genbindings", "the package libclang-ng is missing", "install genbindings again"))


def builtin_headers(library: Path | None) -> Path:
    """The folder with `stddef.h` and the intrinsics, which must be of the library's own version."""
    if library:
        for folder in (library.resolve().parent, library.parent):
            if found := sorted(folder.glob("clang/*/include/stddef.h")):
                return found[-1].parent
    return _bundled_folder() / "resource" / "include"


def load(library: Path | None, structures: Mapping[str, type]) -> None:
    name = {"darwin": "libclang.dylib", "win32": "libclang.dll"}.get(sys.platform, "libclang.so")
    path = (library or _bundled_folder() / name).resolve()
    if path == clang.path:
        return
    if not path.is_file():
        raise InputError(Diagnostic(str(library or path), "there is no such libclang", _REMEDY))
    if clang.path:
        raise InputError(Diagnostic(str(path), f"{clang.path} is in use already", "use one libclang for a whole run"))
    codes = {"v": None, "i": ctypes.c_int, "p": ctypes.c_void_p, "z": ctypes.c_char_p, **structures}
    codes |= {"q": ctypes.c_longlong, "Q": ctypes.c_ulonglong}
    try:
        # Short calls keep the interpreter's lock, which is faster. A parse calls back into no Python, and frees it.
        quick, slow = ctypes.PyDLL(str(path)), ctypes.CDLL(str(path))
        for signature in _SIGNATURES.split(";"):
            name, result, arguments = signature.split()
            function: Any = getattr(slow if name.startswith("parse") else quick, f"clang_{name}")
            function.restype = codes[result]
            function.argtypes = [codes[code] for code in arguments]
            setattr(clang, name, function)
    except (OSError, AttributeError) as error:
        raise InputError(Diagnostic(str(path), f"cannot use this libclang: {error}", _REMEDY)) from None
    clang.path = path
