/* What the code being compiled may do where it stands, and the errors that say why not. */
#include "compiler/lower/lower.h"

bool bk_permit(bk_coder *f, const bk_node *node, bk_permission right, const char *what) {
    static const char *const who[] = {"the rules",
                                      "a bot",
                                      "a stand-in",
                                      "looks",
                                      "`draw`",
                                      "an invariant or `winnable`, or the `if` of an `await`,",
                                      "a constant or a declaration's `assert`"};
    static const char *const why[] = {
        "rules may assign to cosmetic state, and may not depend on it",
        "a bot does what a host can: it sets inputs and sends the host's messages",
        "a stand-in does what a host can: it sets inputs and sends the host's messages",
        "looks may read the rules, and change only cosmetic state",
        "`draw` describes the picture and changes nothing",
        "it only reads the rules",
        "it runs when the script is built, and reads constants only"};
    if (f->mode == BK_MODE_TYPES_ONLY || bk_mode_allows(f->mode, right)) return true;
    if (f->in_premise) {
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node,
                 "it only reads: keep the result in a `let`, and state the premise about that",
                 "a `premise` cannot %s", what);
        return false;
    }
    if (f->in_filter) {
        BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node,
                 "it is tested as each message comes, and only reads",
                 "the `if` of an `await` cannot %s", what);
        return false;
    }
    const char *hint = why[f->mode];
    if (right == BK_MAY_DRAW) hint = "drawing commands go in a `draw` block";
    if (right == BK_MAY_ACT_AS_HOST) hint = "the host or a bot sets inputs";
    const bk_node *caller = f->instance->caller;
    if (caller && f->mode != BK_MODE_RULES && f->mode == f->instance->mode)
        hint = BK_FORMAT(f, "%s; `%s` is called at %s", hint, f->instance->name,
                         bk_file_and_line(f->c, caller->at));
    BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node, hint, "%s cannot %s", who[f->mode], what);
    return false;
}

bool bk_permit_waiting(bk_coder *f, const bk_node *node, const char *what) {
    if (!f->no_waiting) return true;
    bool in_act = f->instance->is_act;
    BK_ERROR(f, BK_E_CANNOT_WAIT, node,
             in_act ? NULL : "only an `act` can wait; `start` puts one on a track",
             "%s is not allowed %s, which cannot wait", what, f->no_waiting);
    return false;
}

bool bk_permit_self(bk_coder *f, const bk_node *node, const char *what) {
    bk_realm realm = f->instance->realm;
    if (realm != BK_REALM_COUNT && realm != BK_REALM_BOT) return true;
    const bk_node *caller = f->instance->caller;
    BK_ERROR(f, BK_E_NOT_ALLOWED_HERE, node,
             caller ? BK_FORMAT(f, "`%s` is called at %s", f->instance->name,
                                bk_file_and_line(f->c, caller->at))
                    : NULL,
             "%s needs an actor, and none runs this code", what);
    return false;
}

bk_mode bk_mode_of(const bk_kind *kind) {
    return kind->realm == BK_REALM_LOOKS ? BK_MODE_LOOKS
           : kind->realm == BK_REALM_BOT ? BK_MODE_BOT
                                         : BK_MODE_RULES;
}
