#include "deck/troubles.h"

#include "playback/observe/fault_report.h"
#include "playback/session/scene.h"

static void tell_errors(bk_deck *deck, bk_trouble *trouble) {
    bk_buffer_add(&trouble->text, bk_buffer_text(&deck->transport.errors));
}

static void add_fault(bk_deck *deck, bk_trouble *trouble, bk_fault fault) {
    if (!fault.kind) return;
    bk_report_fault(&trouble->text, bk_deck_shown(deck)->program,
                    trouble->alarming ? "fault" : "warning", fault);
    trouble->place = fault.place;
}

static void tell_fault(bk_deck *deck, bk_trouble *trouble) {
    add_fault(deck, trouble, bk_get_fault(&bk_deck_shown(deck)->fight));
}

static void tell_look_fault(bk_deck *deck, bk_trouble *trouble) {
    add_fault(deck, trouble, bk_get_look_fault(&bk_deck_shown(deck)->fight));
}

static void tell_scene_failure(bk_deck *deck, bk_trouble *trouble) {
    bk_buffer_add(&trouble->text, bk_scene_failure(deck->transport.session));
}

static void tell_finding(bk_deck *deck, bk_trouble *trouble) {
    const bk_replay_finding *finding = &deck->finding;
    if (!bk_deck_parked(deck)) return;
    bk_buffer_print(&trouble->text, "%s from frame %u", finding->kind, (unsigned)finding->frame);
    if (finding->place[0]) bk_buffer_print(&trouble->text, ", at %s", finding->place);
}

static void tell_divergence(bk_deck *deck, bk_trouble *trouble) {
    if (deck->transport.watched.replaying)
        bk_report_divergence(&trouble->text, bk_troubled_session(deck->transport.session));
}

static const struct {
    const char *kind, *title;
    bool alarming;
    void (*tell)(bk_deck *deck, bk_trouble *trouble); /* adds no text if all is well */
} troubles[] = {
    {"errors", "The script has errors. Its last good version is running.", true, tell_errors},
    {"fault", "The fight has faulted.", true, tell_fault},
    {"scene", "A scene cannot start.", true, tell_scene_failure},
    {"finding", "The checker's finding", true, tell_finding},
    {"replay", "The replay no longer fits the script.", false, tell_divergence},
    {"looks", "The looks have faulted.", false, tell_look_fault},
};

bool bk_next_trouble(bk_deck *deck, bk_trouble *trouble) {
    bk_buffer_clear(&trouble->text);
    for (uint32_t i = trouble->next; i < sizeof troubles / sizeof *troubles; i++) {
        *trouble = (bk_trouble){troubles[i].kind, troubles[i].title, troubles[i].alarming,
                                trouble->text, .next = i + 1};
        troubles[i].tell(deck, trouble);
        if (trouble->text.length > 0) return true;
    }
    bk_buffer_free(&trouble->text);
    return false;
}
