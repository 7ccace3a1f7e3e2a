//! Dominators by Lengauer and Tarjan's method, without recursion.

use super::{Cfg, NONE, reset};

#[derive(Clone, Copy)]
struct Vertex {
    semi: u32,
    dominator: u32,
    /// Its parent in the forest of processed vertices, and the vertex of least `semi` above it.
    ancestor: u32,
    best: u32,
    /// The list of vertices that have this one as semidominator.
    bucket: u32,
    next_in_bucket: u32,
    /// Its subtree of the dominator tree is `start..start + size`.
    start: u32,
    size: u32,
}

#[derive(Clone, Default)]
pub(super) struct Dominators {
    vertices: Vec<Vertex>,
    path: Vec<u32>,
}

impl Dominators {
    /// A vertex's dominator, and its subtree.
    #[inline]
    pub fn vertex(&self, number: u32) -> (u32, std::ops::Range<u32>) {
        let Vertex { dominator, start, size, .. } = self.vertices[number as usize];
        (dominator, start..start + size)
    }

    pub fn compute(&mut self, cfg: &Cfg) {
        let count = cfg.order.len();
        let blank = Vertex {
            semi: 0,
            dominator: 0,
            ancestor: NONE,
            best: 0,
            bucket: NONE,
            next_in_bucket: NONE,
            start: 0,
            size: 1,
        };
        reset(&mut self.vertices, count, blank);
        for (number, vertex) in (0..).zip(&mut self.vertices) {
            (vertex.semi, vertex.best) = (number, number);
        }
        for w in (1..count).rev() {
            let parent = cfg.parent[w];
            let mut semi = parent;
            for &predecessor in cfg.predecessor_numbers(w) {
                // One that is not processed yet is its own best.
                semi = semi.min(if predecessor as usize <= w {
                    predecessor
                } else {
                    let best = self.best_above(predecessor);
                    self.vertices[best as usize].semi
                });
            }
            if semi == parent {
                self.vertices[w].dominator = parent;
            } else {
                self.vertices[w].next_in_bucket =
                    std::mem::replace(&mut self.vertices[semi as usize].bucket, w as u32);
            }
            (self.vertices[w].semi, self.vertices[w].ancestor) = (semi, parent);
            let mut v = std::mem::replace(&mut self.vertices[parent as usize].bucket, NONE);
            while v != NONE {
                let best = self.best_above(v);
                let is_lower = self.vertices[best as usize].semi < self.vertices[v as usize].semi;
                self.vertices[v as usize].dominator = if is_lower { best } else { parent };
                v = self.vertices[v as usize].next_in_bucket;
            }
        }
        for w in 1..count {
            let Vertex { dominator, semi, .. } = self.vertices[w];
            if dominator != semi {
                self.vertices[w].dominator = self.vertices[dominator as usize].dominator;
            }
        }
        self.number_subtrees();
    }

    /// The processed ancestor of `v` with the least semidominator. Compresses the path.
    fn best_above(&mut self, v: u32) -> u32 {
        let vertices = &mut self.vertices;
        let mut top = v;
        while vertices
            .get(vertices[top as usize].ancestor as usize)
            .is_some_and(|above| above.ancestor != NONE)
        {
            self.path.push(top);
            top = vertices[top as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let above = vertices[vertices[below as usize].ancestor as usize];
            if vertices[above.best as usize].semi
                < vertices[vertices[below as usize].best as usize].semi
            {
                vertices[below as usize].best = above.best;
            }
            vertices[below as usize].ancestor = above.ancestor;
        }
        vertices[v as usize].best
    }

    /// A dominator's number is below its children's, so two sweeps do.
    fn number_subtrees(&mut self) {
        let vertices = &mut self.vertices;
        for w in (1..vertices.len()).rev() {
            let Vertex { dominator, size, .. } = vertices[w];
            vertices[w].start = vertices[dominator as usize].size;
            vertices[dominator as usize].size += size;
        }
        for w in 1..vertices.len() {
            vertices[w].start += vertices[vertices[w].dominator as usize].start;
        }
    }

    #[inline]
    pub fn dominates(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.vertices[a as usize], &self.vertices[b as usize]);
        b.start.wrapping_sub(a.start) < a.size
    }
}
