/* The syntax tree. One node shape serves all; each kind says which fields it uses. */
#ifndef BK_COMPILER_SYNTAX_AST_H
#define BK_COMPILER_SYNTAX_AST_H

#include "compiler/source/source.h"

typedef enum bk_node_kind {
    /* Expressions. Parentheses leave no node. */
    BK_NODE_INT,   /* value: decimal (up to 2^31, for negation), or hex or a colour as int32 bits */
    BK_NODE_NUM,   /* value: 16.16, rounded to nearest; not yet checked to fit 32 bits */
    BK_NODE_ANGLE, /* value: 2^32 to a turn, rounded to nearest, whole turns kept */
    BK_NODE_SECONDS, /* value: 16.16 */
    BK_NODE_BOOL,    /* value */
    BK_NODE_TEXT,    /* name: the string, unescaped */
    BK_NODE_NONE,
    BK_NODE_SELF,
    BK_NODE_SUPER,
    BK_NODE_NAME,        /* name */
    BK_NODE_MEMBER,      /* a.name; `at` is the name */
    BK_NODE_INDEX,       /* a[b] */
    BK_NODE_CALL,        /* a(list of ARGUMENT) */
    BK_NODE_ARGUMENT,    /* [name:] a. The name may be a reserved word */
    BK_NODE_UNARY,       /* op a */
    BK_NODE_BINARY,      /* a op b */
    BK_NODE_IS,          /* a is name */
    BK_NODE_CONDITIONAL, /* a ? b : c */
    BK_NODE_ARRAY,       /* [list] */
    BK_NODE_FILLED,      /* [a; b] */
    BK_NODE_SPAWN,       /* [try] spawn name[(list of ARGUMENT)]; flag TRY */
    BK_NODE_TIMEOUT,     /* a: a CALL, timeout b [else c]; only as the last part of a statement */

    /* Types: NAME (also "act" and "fn"), or one of these. A bound of a range is an expression of
     * `+` or tighter. RANGE also serves in `for` and `match`. */
    BK_NODE_RANGE,      /* a..b; flags SATURATING, EXCLUSIVE (..<) */
    BK_NODE_ARRAY_TYPE, /* [a; b], or [a] with no b */

    /* Statements. Where the language takes one statement or a block, the node is always a BLOCK. */
    BK_NODE_BLOCK,      /* { list } */
    BK_NODE_EXPRESSION, /* a */
    BK_NODE_LOCAL,      /* let|var name [: type] [= a]; flag MUTABLE; a may be a RACE */
    BK_NODE_ASSIGN,     /* a op= b; op is NONE for plain `=` */
    BK_NODE_IF,         /* if a b [else c]; c is a BLOCK or an IF */
    BK_NODE_MATCH,      /* match a { list of ARM } */
    BK_NODE_ARM,        /* list => body. Patterns are expressions or RANGEs; none for `else` */
    BK_NODE_LOOP,       /* loop body */
    BK_NODE_WHILE,      /* while a body */
    BK_NODE_REPEAT,     /* repeat a body */
    BK_NODE_FOR,        /* for name in a body; a is a RANGE or an expression */
    BK_NODE_BREAK,
    BK_NODE_CONTINUE,
    BK_NODE_RETURN,      /* return [a] */
    BK_NODE_BECOME,      /* become a: a CALL */
    BK_NODE_DEFER,       /* defer body */
    BK_NODE_EMIT,        /* emit name[(list of ARGUMENT)] */
    BK_NODE_SEND,        /* send [a.]name[(list of ARGUMENT)] */
    BK_NODE_FIRE,        /* fire name|a [(list of ARGUMENT)] */
    BK_NODE_DESPAWN,     /* despawn [a] */
    BK_NODE_FINISH,      /* finish name */
    BK_NODE_ASSERT,      /* assert a [, b: TEXT]; also a declaration */
    BK_NODE_PREMISE,     /* premise a */
    BK_NODE_ASSUME,      /* assume a */
    BK_NODE_MUST_END,    /* must_end body */
    BK_NODE_PRINT,       /* print list */
    BK_NODE_WAIT,        /* wait a; no a for `wait forever` */
    BK_NODE_UNTIL,       /* until a [timeout b [else c]] */
    BK_NODE_AWAIT,       /* await [type.]name[(list of NAME)] [if a] [timeout b [else c]] */
    BK_NODE_RACE,        /* race { list of BLOCK } */
    BK_NODE_ALL,         /* all { list of BLOCK } */
    BK_NODE_WITH,        /* with list of CALL body */
    BK_NODE_START,       /* start a: a CALL, on name [next frame]; flag NEXT_FRAME */
    BK_NODE_STOP,        /* stop name */
    BK_NODE_CHOOSE,      /* choose [no_repeat] [from name] { list of OPTION }; flag NO_REPEAT */
    BK_NODE_OPTION,      /* a [if b] [cooldown c] => body; no a for `else` */
    BK_NODE_EACH_OPTION, /* among OPTIONs: for name in a { list of OPTION } */
    BK_NODE_COSMETIC,    /* cosmetic body */

    /* Declarations; `at` is the name, where there is one. */
    BK_NODE_USE,      /* use name (dots kept); or use a: TEXT [as name] */
    BK_NODE_SETTINGS, /* settings { list of PROPERTY } */
    BK_NODE_PROPERTY, /* name: a. Properties end at a comma, `;` or a line's end */
    BK_NODE_CONST,    /* const name [: type] [= a] */
    BK_NODE_VARIABLE, /* var|param|input name [: type] [= a]; flags PARAM, INPUT, SAVED, COSMETIC */
    BK_NODE_FIELD,    /* name: type [= a], as a parameter or field. No type in a LISTENER */
    BK_NODE_STRUCT,   /* struct name { list of FIELD }, parted by commas or lines */
    BK_NODE_ENUM,     /* enum name { list of CASE }, likewise */
    BK_NODE_CASE,     /* name[(list of FIELD)] */
    BK_NODE_EVENT,    /* event name[(list of FIELD)]; with flag EXTERN, `extern draw` */
    BK_NODE_STREAM,   /* stream name */
    BK_NODE_FUNCTION, /* fn|act name[(list of FIELD)] [-> type] [body]; flags ACT, EXTERN, COSMETIC,
                         NATIVE (`native fn`, with no body) */
    BK_NODE_BOT,      /* bot name body */
    BK_NODE_TEST,     /* test a: TEXT [with list of PROPERTY] body; each is written `name = a` */
    BK_NODE_ACTOR, /* actor|bullet name [extends a: NAME] { list }; flags BULLET, ABSTRACT, COSMETIC
                    */
    BK_NODE_EXTEND,    /* extend name [extends a] { list } */
    BK_NODE_HANDLER,   /* [input] on|message name[(list of FIELD)] [body]; flag INPUT */
    BK_NODE_LISTENER,  /* cosmetic on name[(list of FIELD)] body */
    BK_NODE_TRACK,     /* track name [= a: a CALL] */
    BK_NODE_INIT,      /* init body */
    BK_NODE_DRAW,      /* draw body */
    BK_NODE_INVARIANT, /* invariant a [, b: TEXT] */
    BK_NODE_WINNABLE   /* winnable while a */
} bk_node_kind;

typedef enum bk_operator {
    BK_OPERATOR_NONE,
    BK_OPERATOR_OR,
    BK_OPERATOR_AND,
    BK_OPERATOR_NOT,
    BK_OPERATOR_EQ,
    BK_OPERATOR_NE,
    BK_OPERATOR_LT,
    BK_OPERATOR_LE,
    BK_OPERATOR_GT,
    BK_OPERATOR_GE,
    BK_OPERATOR_BIT_OR,
    BK_OPERATOR_BIT_XOR,
    BK_OPERATOR_BIT_AND,
    BK_OPERATOR_SHL,
    BK_OPERATOR_SHR,
    BK_OPERATOR_ADD,
    BK_OPERATOR_SUB,
    BK_OPERATOR_MUL,
    BK_OPERATOR_DIV,
    BK_OPERATOR_MOD,
    BK_OPERATOR_NEGATE,
    BK_OPERATOR_BIT_NOT
} bk_operator;

enum {
    BK_FLAG_TRY = 1 << 0,
    BK_FLAG_SATURATING = 1 << 1,
    BK_FLAG_EXCLUSIVE = 1 << 2,
    BK_FLAG_MUTABLE = 1 << 3,
    BK_FLAG_NEXT_FRAME = 1 << 4,
    BK_FLAG_NO_REPEAT = 1 << 5,
    BK_FLAG_PARAM = 1 << 6,
    BK_FLAG_INPUT = 1 << 7,
    BK_FLAG_SAVED = 1 << 8,
    BK_FLAG_COSMETIC = 1 << 9,
    BK_FLAG_EXTERN = 1 << 10,
    BK_FLAG_ACT = 1 << 11,
    BK_FLAG_NATIVE = 1 << 12,
    BK_FLAG_BULLET = 1 << 13,
    BK_FLAG_ABSTRACT = 1 << 14,
    BK_FLAG_EXTENSION = 1 << 15, /* on an ENUM: `extend enum` */
    BK_FLAG_PRIVATE = 1 << 16    /* on any declaration that is seen only in its file */
};

#define BK_MISSING_NAME "(missing)" /* only in broken code: see bk_parse_file */

typedef struct bk_node bk_node;

typedef struct bk_nodes {
    bk_node **items;
    uint32_t count;
} bk_nodes;

struct bk_node {
    bk_node_kind kind;
    bk_operator op;
    uint32_t flags;
    bk_position at;      /* where a message about it points */
    uint32_t start, end; /* the bytes of its file that it spans */
    uint32_t name_start; /* the first byte of `name`, where that is a word in the file */
    /* Interned: equal names are the same pointer. After `use "f.boss" as x`, `x.y` is one name. */
    const char *name;
    int64_t value;
    bk_node *a, *b, *c, *type, *body;
    bk_nodes list;
};

#endif
