#include "deck/slider.h"

#include <math.h>

enum { MOST_STEPS = 100 };

static double words_per_unit(const bk_type *type) {
    return type->kind == BK_TYPE_NUM ? 65536 : type->kind == BK_TYPE_ANGLE ? 4294967296.0 / 360 : 1;
}

static int32_t as_word(const bk_type *type, double value) {
    double word = round(value * words_per_unit(type));
    if (type->kind == BK_TYPE_ANGLE) return (int32_t)(uint32_t)(int64_t)word;
    return (int32_t)fmin(fmax(word, type->low), type->high);
}

/* The least of 1, 2 and 5 times a power of ten that is not under x. */
static double round_figure(double x) {
    const double power = pow(10, floor(log10(x))), lead = x / power / 1.001;
    return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

void bk_fit_slider(bk_slider *slider, const bk_type *type, int32_t word) {
    const bool whole = type->kind == BK_TYPE_INT;
    const double value = word / words_per_unit(type);
    if (!whole && type->kind != BK_TYPE_NUM && type->kind != BK_TYPE_ANGLE) {
        *slider = (bk_slider){0};
        return;
    }
    if (slider->step > 0 && value >= slider->low - slider->step / 2 &&
        value <= slider->high + slider->step / 2)
        return;
    double size = word ? round_figure(2 * fabs(value)) : whole ? 10 : 1;
    if (whole) size = fmax(size, 10);
    *slider = (bk_slider){value < 0 ? -size : 0, size, 0};
    if (type->kind == BK_TYPE_ANGLE && (word == 0 || size > 180))
        *slider = (bk_slider){-180, 180, 0};
    if (whole && (type->low != INT32_MIN || type->high != INT32_MAX))
        *slider = (bk_slider){type->low, type->high, 0};
    slider->step = round_figure(fmax(slider->high - slider->low, 1e-3) / MOST_STEPS);
    if (whole) slider->step = fmax(slider->step, 1);
}

double bk_slider_share(const bk_slider *slider, const bk_type *type, int32_t word) {
    double span = slider->high - slider->low;
    return span > 0 ? fmin(fmax((word / words_per_unit(type) - slider->low) / span, 0), 1) : 0;
}

int32_t bk_slider_value(const bk_slider *slider, const bk_type *type, double share) {
    if (share <= 0 || share >= 1) return as_word(type, share <= 0 ? slider->low : slider->high);
    double value = slider->low + share * (slider->high - slider->low);
    return as_word(type, round(value / slider->step) * slider->step);
}

int32_t bk_slider_nudged(const bk_slider *slider, const bk_type *type, int32_t word, int steps) {
    return as_word(type,
                   (round(word / words_per_unit(type) / slider->step) + steps) * slider->step);
}
