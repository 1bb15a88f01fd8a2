//! The calls that a game makes to Detour. What they allocate lives until the program ends.

use std::cell::Cell;
use std::ptr::null_mut;

use recastnavigation_sys::{
    DT_STATUS_DETAIL_MASK, DT_SUCCESS, dtAllocNavMesh, dtAllocNavMeshQuery, dtCreateNavMeshData, dtNavMesh,
    dtNavMeshCreateParams, dtNavMeshQuery, dtPolyRef, dtQueryFilter, dtStatus,
};

use crate::mesh::{Mesh, VERTICES_PER_POLYGON};

/// The most that Detour allows, so that no search is cut short.
const MAX_NODES: i32 = 65_535;
const MAX_PATH: usize = 4096;
/// `DT_STRAIGHTPATH_AREA_CROSSINGS`: a path has a point wherever the cost changes.
const AREA_CROSSINGS: i32 = 1;
/// Every point is on the mesh, so the box in which its polygon is sought can be small.
const HALF_EXTENTS: Position = [0.01, 1.0, 0.01];

type Position = [f32; 3];

pub struct Detour {
    query: &'static dtNavMeshQuery,
    nav_mesh: &'static dtNavMesh,
    filter: dtQueryFilter,
    /// The polygon that a path enters at each bend. Empty if there are no costs.
    entered: Vec<dtPolyRef>,
    corridor: Vec<dtPolyRef>,
    bends: Vec<Position>,
}

impl Detour {
    /// One tile, with its tree of boxes. `costs` has none, or one for each polygon of the mesh's file.
    pub fn new(mesh: &Mesh, costs: &[f32]) -> Result<Self, String> {
        let mut rates = [costs, &[1.0]].concat();
        rates.sort_by(f32::total_cmp);
        rates.dedup();
        let area = |&source: &usize| rates.partition_point(|rate| rate < costs.get(source).unwrap_or(&1.0)) as u8;
        let (flags, areas) = (vec![1u16; mesh.polygons.len()], Vec::from_iter(mesh.sources.iter().map(area)));
        let greatest = |axis: usize| f32::from(mesh.vertices.iter().map(|vertex| vertex[axis]).max().unwrap_or(0));
        let mut parameters = dtNavMeshCreateParams {
            verts: mesh.vertices.as_ptr().cast(),
            vertCount: mesh.vertices.len() as i32,
            polys: mesh.polygons.as_ptr().cast(),
            polyFlags: flags.as_ptr(),
            polyAreas: areas.as_ptr(),
            polyCount: mesh.polygons.len() as i32,
            nvp: VERTICES_PER_POLYGON as i32,
            bmin: mesh.origin,
            bmax: [0, 1, 2].map(|axis| mesh.origin[axis] + mesh.cell * greatest(axis).max(1.0)),
            cs: mesh.cell,
            ch: mesh.cell,
            buildBvTree: true,
            // SAFETY: the other fields are numbers and pointers, for which zero means that there is none.
            ..unsafe { std::mem::zeroed() }
        };
        let (mut data, mut size) = (null_mut(), 0);
        // SAFETY: the arrays are as long as the counts say, and Detour copies them. Nothing is ever freed.
        unsafe {
            if !dtCreateNavMeshData(&mut parameters, &mut data, &mut size) {
                return Err("Detour refused the mesh".into());
            }
            let nav_mesh = dtAllocNavMesh().as_mut().ok_or("out of memory")?;
            check(nav_mesh.init1(data, size, 0))?;
            let query = dtAllocNavMeshQuery().as_mut().ok_or("out of memory")?;
            check(query.init(nav_mesh, MAX_NODES))?;
            let mut filter = dtQueryFilter::new();
            filter.m_areaCost[..rates.len()].copy_from_slice(&rates);
            Ok(Self {
                query,
                nav_mesh,
                filter,
                entered: vec![0; if costs.is_empty() { 0 } else { MAX_PATH }],
                corridor: vec![0; MAX_PATH],
                bends: vec![[0.0; 3]; MAX_PATH],
            })
        }
    }

    /// The polygon at `point`, or zero, which the other calls refuse.
    pub fn locate(&self, point: Position) -> dtPolyRef {
        let mut polygon = 0;
        // SAFETY: each position is three floats, and the nearest point is optional.
        unsafe {
            self.query.findNearestPoly(point.as_ptr(), HALF_EXTENTS.as_ptr(), &self.filter, &mut polygon, null_mut())
        };
        polygon
    }

    /// The height of the floor nearest to `point`.
    pub fn floor(&self, point: Position) -> Result<f32, String> {
        let (mut polygon, mut nearest) = (0, [0.0; 3]);
        let (center, extents) = (point.as_ptr(), HALF_EXTENTS.as_ptr());
        // SAFETY: each position is three floats.
        check(unsafe {
            self.query.findNearestPoly(center, extents, &self.filter, &mut polygon, nearest.as_mut_ptr())
        })?;
        if polygon == 0 { Err(format!("Detour has no floor at {point:?}")) } else { Ok(nearest[1]) }
    }

    /// The height of a random point.
    pub fn random(&self) -> Result<f32, String> {
        let (mut polygon, mut point) = (0, [0.0; 3]);
        // SAFETY: the position is three floats.
        check(unsafe { self.query.findRandomPoint(&self.filter, Some(unit), &mut polygon, point.as_mut_ptr()) })?;
        Ok(point[1])
    }

    pub fn path_cost(&mut self, from: Position, to: Position) -> Result<f32, String> {
        let (first, last, from, to) = (self.locate(from), self.locate(to), from.as_ptr(), to.as_ptr());
        let (corridor, bends, room) = (self.corridor.as_mut_ptr(), self.bends.as_mut_ptr().cast(), MAX_PATH as i32);
        let (mut polygons, mut count, flags) = (0, 0, null_mut());
        let (references, options) =
            if self.entered.is_empty() { (null_mut(), 0) } else { (self.entered.as_mut_ptr(), AREA_CROSSINGS) };
        // SAFETY: the buffers have room for `MAX_PATH` items, and the flags and references are optional.
        unsafe {
            check(self.query.findPath(first, last, from, to, &self.filter, corridor, &mut polygons, room))?;
            check(
                self.query.findStraightPath(
                    from, to, corridor, polygons, bends, flags, references, &mut count, room, options,
                ),
            )?;
        }
        let length = |pair: &[Position]| (pair[1][0] - pair[0][0]).hypot(pair[1][2] - pair[0][2]);
        let rate = |&polygon: &dtPolyRef| {
            let mut area = 0;
            // SAFETY: it writes one byte.
            unsafe { self.nav_mesh.getPolyArea(polygon, &mut area) };
            self.filter.m_areaCost[usize::from(area)]
        };
        let legs = self.bends[..count as usize].windows(2).enumerate();
        Ok(legs.map(|(index, pair)| length(pair) * self.entered.get(index).map_or(1.0, rate)).sum())
    }

    /// The share of the step that is taken. `from` is in `polygon`.
    pub fn raycast(&mut self, polygon: dtPolyRef, from: Position, to: Position) -> Result<f32, String> {
        let (from, to, corridor, room) = (from.as_ptr(), to.as_ptr(), self.corridor.as_mut_ptr(), MAX_PATH as i32);
        let (mut share, mut normal, mut count) = (0.0, [0.0; 3], 0);
        // SAFETY: each position is three floats, and the corridor has room for `MAX_PATH` polygons.
        check(unsafe {
            self.query.raycast(
                polygon,
                from,
                to,
                &self.filter,
                &mut share,
                normal.as_mut_ptr(),
                corridor,
                &mut count,
                room,
            )
        })?;
        Ok(share.min(1.0))
    }
}

/// From 0 up to 1, by the cheapest of generators.
extern "C" fn unit() -> f32 {
    thread_local!(static STATE: Cell<u32> = const { Cell::new(1) });
    STATE.set(STATE.get().wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    (STATE.get() >> 8) as f32 / (1 << 24) as f32
}

/// A partial result is a failure too.
fn check(status: dtStatus) -> Result<(), String> {
    let is_whole = status & DT_SUCCESS != 0 && status & DT_STATUS_DETAIL_MASK == 0;
    if is_whole { Ok(()) } else { Err(format!("Detour gave the status {status:#x}")) }
}
