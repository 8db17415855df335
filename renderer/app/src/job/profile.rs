//! What `--profile` prints.

use std::fmt::Write;
use std::time::Duration;

use raytracer::Profile;

pub fn profile_table(profile: &Profile) -> String {
    let blocks = profile.blocks();
    let total = blocks.iter().map(|cost| cost.time).sum::<Duration>() + profile.renderer_time();
    let percent = |time: Duration| 100.0 * time.as_secs_f64() / total.as_secs_f64().max(1e-9);
    let mut text = format!("{:>6} {:>12} {:>10}  block\n", "share", "calls", "ns a call");
    for cost in blocks {
        let (share, each) = (percent(cost.time), cost.time.as_nanos() / u128::from(cost.calls));
        let place = cost.block.place().map(|place| format!(" at {place}")).unwrap_or_default();
        _ = writeln!(text, "{share:5.1}% {:12} {each:10}  {}{place}", cost.calls, cost.block);
    }
    let share = percent(profile.renderer_time());
    text + &format!("{share:5.1}% {:23}  the renderer: rays, built-in lobes and sampling", "")
}
