/* Every kind of error and warning. To add one, add a line here, then pass BK_E_NAME to bk_error or
 * BK_W_NAME to bk_warning. Editors and tests match the quoted names, so those never change; the
 * order and the wording of messages may. */
#ifndef BK_COMPILER_SOURCE_DIAGNOSTIC_CODES_H
#define BK_COMPILER_SOURCE_DIAGNOSTIC_CODES_H

/* clang-format off */
#define BK_ERROR_CODES(X) \
    X(ABSTRACT_KIND, "abstract-kind") /* an abstract kind is spawned or fired */ \
    X(BAD_ARGUMENTS, "bad-arguments") /* the arguments do not match the parameters */ \
    X(BAD_BULLETML, "bad-bulletml") /* a BulletML file is malformed */ \
    X(BAD_DECLARATION, "bad-declaration") /* a declaration cannot stand here, or cannot have this type */ \
    X(BAD_EXTENDS, "bad-extends") /* a kind cannot have this base */ \
    X(BAD_JUMP, "bad-jump") /* a `break`, `continue` or `return` cannot go where it would */ \
    X(BAD_MESH, "bad-mesh") /* a model cannot be made into a collision mesh */ \
    X(BAD_PATTERN, "bad-pattern") /* an arm of a `match` is malformed or repeated */ \
    X(BAD_RETURN, "bad-return") /* a function does not give what it declares */ \
    X(BAD_USE, "bad-use") /* a `use` names no library, or names its file wrongly */ \
    X(BUILD_FAULT, "build-fault") /* code that runs while the script is built fails */ \
    X(CANNOT_INFER_TYPE, "cannot-infer-type") /* the type of a value cannot be told */ \
    X(CANNOT_READ, "cannot-read") /* a file cannot be read */ \
    X(CANNOT_WAIT, "cannot-wait") /* code that must finish at once would wait */ \
    X(CYCLE, "cycle") /* a definition or a call depends on itself */ \
    X(DIVISION_BY_ZERO, "division-by-zero") /* a constant is divided by zero */ \
    X(DUPLICATE_NAME, "duplicate-name") /* a name is declared twice */ \
    X(EMPTY_RANGE, "empty-range") /* a range holds no value */ \
    X(INCOMPLETE_MATCH, "incomplete-match") /* a `match` leaves out a case */ \
    X(MISPLACED_ELSE, "misplaced-else") /* an `else` is not last */ \
    X(MISSING_DEFINITION, "missing-definition") /* a declaration lacks its type, value, body or cases */ \
    X(NO_VALUE, "no-value") /* something that gives no value is used as one */ \
    X(NOT_ALLOWED_HERE, "not-allowed-here") /* this kind of code may not do this */ \
    X(NOT_CONSTANT, "not-constant") /* a value is needed before the script runs */ \
    X(OUT_OF_RANGE, "out-of-range") /* a constant does not fit where it is used */ \
    X(READ_ONLY, "read-only") /* something that cannot change is assigned to */ \
    X(RESERVED_NAME, "reserved-name") /* a name is kept for bosskit's own use */ \
    X(SYNTAX, "syntax") /* the text is not in the form of the language */ \
    X(TOO_LARGE, "too-large") /* the script passes a limit on its size or depth */ \
    X(TYPE_MISMATCH, "type-mismatch") /* a value has the wrong type */ \
    X(UNCLOSED_BLOCK, "unclosed-block") /* a `{` has no `}` */ \
    X(UNKNOWN_MEMBER, "unknown-member") /* a kind or type has no member of this name */ \
    X(UNKNOWN_NAME, "unknown-name") /* nothing in scope has this name */ \
    X(UNUSED_VALUE, "unused-value") /* a value is computed and dropped */ \
    X(WRONG_KIND_OF_NAME, "wrong-kind-of-name") /* a name means another kind of thing than is needed */

#define BK_WARNING_CODES(X) \
    X(ENDLESS_LOOP, "endless-loop") /* a loop can neither end nor wait */ \
    X(ENDLESS_WAIT, "endless-wait") /* nothing can end a wait */ \
    X(FLAG_LEFT_SET, "flag-left-set") /* an act can end without setting back a flag that it set */ \
    X(LUCKY_STAND_IN, "lucky-stand-in") /* a way out needs a stand-in's draws to fall right */ \
    X(DOUBTED_PREMISE, "doubted-premise") /* real play does not bear a premise out */ \
    X(ONLY_CANCELLED, "only-cancelled") /* a must_end block may have no way out but being cancelled */ \
    X(BROKEN_UNUSED_CODE, "broken-unused-code") /* code that nothing runs has an error */ \
    X(INSTANT_BRANCH, "instant-branch") /* a branch of a `race` or an `all` never waits */ \
    X(MISMATCHED_PARAMETER, "mismatched-parameter") /* a call means two things, by the type of its handle */ \
    X(USED_BEFORE_SET, "used-before-set") /* an initial value uses a variable that is set later */ \
    X(LOST_TURNS, "lost-turns") /* an angle is scaled after it has lost its whole turns */ \
    X(SATURATES, "saturates") /* a value does not fit a num, and so stops at its limit */ \
    X(UNREAD_INITIAL_VALUE, "unread-initial-value") /* a shot with no act skips an initial value that has effects */ \
    X(UNREACHED_ACT, "unreached-act") /* nothing calls or starts an act */

typedef enum bk_diagnostic_code {
#define BK_AS_ERROR(id, name) BK_E_##id,
#define BK_AS_WARNING(id, name) BK_W_##id,
    BK_ERROR_CODES(BK_AS_ERROR)
    BK_WARNING_CODES(BK_AS_WARNING)
#undef BK_AS_ERROR
#undef BK_AS_WARNING
    BK_DIAGNOSTIC_CODE_COUNT
} bk_diagnostic_code;
/* clang-format on */

#endif
