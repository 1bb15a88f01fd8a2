//! The benchmarks, one suite for each part of the service.

mod busy;
mod databases;
mod events;
mod floors;
mod geometry;
mod ground;
mod import;
mod in_process;
mod indexes;
mod interfaces;
mod margins;
mod match_ends;
mod matches;
mod mirror;
mod movement;
mod nearby;
mod paths;
mod requests;
mod sampling;
mod store;
mod terrain;
mod territories;
mod tracking;
mod writing;

use anyhow::Result;

use crate::harness::Report;

type Suite = fn(&mut Report) -> Result<()>;

/// In the order of the table.
pub const ALL: &[(&str, Suite)] = &[
    ("interfaces", interfaces::run),
    ("contains", geometry::contains),
    ("sample", geometry::sample),
    ("compile", geometry::compile),
    ("building", indexes::building),
    ("locate", indexes::locate),
    ("sampling", sampling::run),
    ("sending", sampling::sending),
    ("weights", sampling::weights),
    ("movement", movement::run),
    ("coast", margins::coast),
    ("forest", margins::forest),
    ("felling", margins::felling),
    ("paths", paths::on_aurora),
    ("terrain", terrain::run),
    ("pillars", paths::among_pillars),
    ("avoid", paths::past_obstacles),
    ("floors", floors::against_detour),
    ("large-mesh", floors::writing),
    ("ground", ground::run),
    ("territories", territories::run),
    ("tick", tracking::tick),
    ("round-tick", tracking::round_tick),
    ("many-zones", tracking::many_zones),
    ("nearby", nearby::against_shapely),
    ("nearby-many-zones", nearby::many_zones),
    ("requests", requests::throughput),
    ("busy", busy::heavy_requests),
    ("latency", busy::latency),
    ("events", events::run),
    ("mirror", mirror::run),
    ("in-process", in_process::run),
    ("import", import::scaling),
    ("tiles", import::tiles),
    ("whole-game", import::whole_game),
    ("writing", writing::run),
    ("store", store::many_zones),
    ("copies", matches::copies),
    ("match-ends", match_ends::run),
    ("moving-zones", matches::moving_zones),
    ("replicas", store::replicas),
    ("postgis", databases::single_queries),
    ("packed", databases::packed),
];

/// Some measurements need a process of their own, which is this program started with a role.
pub fn run_as_child(arguments: &[String]) -> Option<Result<()>> {
    match arguments {
        [role, vertices] if role == "--compile" => Some(geometry::compile_once(vertices)),
        _ => None,
    }
}
