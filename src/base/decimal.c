#include "base/decimal.h"

#include <math.h>
#include <stdlib.h>

void bk_add_decimal(bk_buffer *buffer, int64_t steps, double steps_per_unit) {
    enum { MOST_PLACES = 10 };
    if (steps < 0) bk_buffer_add_bytes(buffer, "-", 1);
    double size = (double)llabs(steps), units = size / steps_per_unit;
    int64_t scale = 1, scaled = llround(units);
    size_t places = 0;
    while (places < MOST_PLACES &&
           fabs((double)scaled / (double)scale * steps_per_unit - size) >= 0.499) {
        places++;
        scale *= 10;
        scaled = llround(units * (double)scale);
    }
    bk_buffer_add_int(buffer, scaled / scale);
    if (places == 0) return;
    char fraction[MOST_PLACES + 1] = {'.'};
    for (size_t i = places; i > 0; i--, scaled /= 10) fraction[i] = (char)('0' + scaled % 10);
    bk_buffer_add_bytes(buffer, fraction, places + 1);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Appends digits to a number, and returns how many there were. */
static double read_digits(const char **at, double *number) {
    double count = 0;
    for (; is_digit(**at) || (**at == '_' && count > 0 && is_digit((*at)[1])); ++*at) {
        if (**at == '_') continue;
        *number = *number * 10 + (**at - '0');
        count++;
    }
    return count;
}

static double read_sign(const char **at) {
    if (**at != '-' && **at != '+') return 1;
    return *(*at)++ == '-' ? -1 : 1;
}

bool bk_read_decimal(const char **text, double *number) {
    const char *at = *text;
    double sign = read_sign(&at), digits = 0, exponent = 0;
    double whole = read_digits(&at, &digits), places = 0;
    if (*at == '.') {
        at++;
        places = read_digits(&at, &digits);
    }
    if (whole + places == 0) return false;
    if (*at == 'e' || *at == 'E') {
        const char *power = at + 1;
        double power_sign = read_sign(&power);
        if (read_digits(&power, &exponent) > 0) at = power;
        exponent *= power_sign;
    }
    exponent -= places;
    *number = sign * (exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent));
    *text = at;
    return isfinite(*number);
}
