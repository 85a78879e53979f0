/* The range and the step over which a param is slid, or nudged by its buttons. */
#ifndef BK_DECK_SLIDER_H
#define BK_DECK_SLIDER_H

#include "compiler/program.h"

/** In the units that a script writes: degrees for an angle. A step of 0 is no slider. */
typedef struct bk_slider {
    double low, high, step;
} bk_slider;

/** Makes a slider suit a value, unless it holds that value already. An int with a range slides over
 * that; another number from 0 to a round figure, about twice its size. */
void bk_fit_slider(bk_slider *slider, const bk_type *type, int32_t word);

/** How far along a value is, from 0 to 1; and the value of the step nearest to so far along. */
double bk_slider_share(const bk_slider *slider, const bk_type *type, int32_t word);
int32_t bk_slider_value(const bk_slider *slider, const bk_type *type, double share);

/** The value so many steps on, which may be off the slider but not outside its type. */
int32_t bk_slider_nudged(const bk_slider *slider, const bk_type *type, int32_t word, int steps);

#endif
