#include "android/frames/standing.h"

/* So that two layers at about one rate do not take turns. */
#define CLEARLY_FASTER 1.25

void hws_standing_update(hws_standing *standing, double fps)
{
    standing->fps = fps;
    standing->best_fps = fps > standing->best_fps ? fps : standing->best_fps;
    standing->has_rival &= fps == 0;
}

bool hws_may_displace(const hws_standing *standing, hws_layer_kind kind)
{
    return standing->best_fps == 0 || !hws_is_window(kind) || hws_is_window(standing->kind);
}

bool hws_displaces(hws_standing *standing, hws_layer_kind kind, double fps)
{
    if (fps <= 0 || !hws_may_displace(standing, kind))
        return false;
    bool is_alike = hws_is_window(kind) == hws_is_window(standing->kind);
    bool is_rival = is_alike && standing->fps > 0;
    standing->has_rival |= is_rival;
    double to_beat = hws_is_window(kind) || !standing->has_rival ? standing->fps : standing->best_fps;
    if (is_alike && fps <= CLEARLY_FASTER * to_beat)
        return false;
    *standing = (hws_standing){kind, fps, fps, is_rival};
    return true;
}
