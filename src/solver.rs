//! Wave function collapse on any graph. It knows nothing of houses.
//!
//! The node of lowest entropy takes a variant by weight, and the consequences are propagated. A
//! contradiction takes back the latest choice and rules it out, a bounded number of times.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A set of up to 64 variants, one bit each.
pub type Variants = u64;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsolved {
    /// Every possibility was ruled out.
    #[error("the rules cannot all hold")]
    Impossible,
    /// There may be an answer, but not within the limit on backtracking.
    #[error("the search was given up")]
    GaveUp,
}

/// Which variants of one node allow which of another.
#[derive(Clone, Debug)]
pub struct Relation {
    /// For each variant of the first node, those of the second. Then the other way round.
    allowed: [Vec<Variants>; 2],
}

impl Relation {
    /// A relation among `count` variants, at most 64.
    pub fn new(count: usize, allows: impl Fn(usize, usize) -> bool) -> Self {
        let count = count.min(Variants::BITS as usize);
        let table = |allows: &dyn Fn(usize, usize) -> bool| {
            (0..count).map(|a| (0..count).filter(|&b| allows(a, b)).map(|b| 1 << b).sum()).collect()
        };
        Self { allowed: [table(&allows), table(&|second, first| allows(first, second))] }
    }

    /// The variants that one node may have, given those of the other. That is the first, unless `backwards`.
    pub fn allowed(&self, given: Variants, backwards: bool) -> Variants {
        let table = &self.allowed[usize::from(backwards)];
        each(given).filter_map(|variant| table.get(variant)).fold(0, |all, some| all | some)
    }
}

fn each(mut variants: Variants) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (variants != 0).then_some(variants.trailing_zeros() as usize);
        variants &= variants.wrapping_sub(1);
        lowest
    })
}

/// Names a node of one [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(usize);

/// Nodes that each need a variant, and the relations that must hold between them.
#[derive(Clone, Debug)]
pub struct Problem<'a> {
    /// Each variant's weight, and that times its logarithm.
    weights: Vec<(f32, f32)>,
    domains: Vec<Variants>,
    links: Vec<smallvec::SmallVec<[Link<'a>; 4]>>,
}

#[derive(Clone, Copy, Debug)]
struct Link<'a> {
    to: usize,
    relation: &'a Relation,
    backwards: bool,
}

impl<'a> Problem<'a> {
    /// A problem whose variants, at most 64, are chosen in proportion to these weights.
    pub fn new(weights: &[f32]) -> Self {
        let positive = weights.iter().take(Variants::BITS as usize).map(|weight| weight.max(1e-9));
        Self {
            weights: positive.map(|weight| (weight, weight * weight.ln())).collect(),
            domains: Vec::new(),
            links: Vec::new(),
        }
    }

    /// Adds a node that may have any of `variants`.
    pub fn node(&mut self, variants: Variants) -> Node {
        self.domains.push(variants & Variants::MAX.unbounded_shr(Variants::BITS - self.weights.len() as u32));
        self.links.push(smallvec::SmallVec::new());
        Node(self.domains.len() - 1)
    }

    /// Requires a relation to hold between two of this problem's nodes.
    pub fn link(&mut self, Node(first): Node, relation: &'a Relation, Node(second): Node) {
        self.links[first].push(Link { to: second, relation, backwards: false });
        self.links[second].push(Link { to: first, relation, backwards: true });
    }

    /// A variant for each node, in the order in which they were added. The same seed gives the same answer.
    pub fn solve(&self, seed: u64, mut backtracks: u32) -> Result<Vec<usize>, Unsolved> {
        let mut wave = Wave {
            problem: self,
            domains: self.domains.clone(),
            trail: Vec::new(),
            queue: BinaryHeap::new(),
            dirty: Vec::new(),
            random: seed,
        };
        wave.dirty.extend(0..self.domains.len());
        if self.domains.contains(&0) || !wave.propagate() {
            return Err(Unsolved::Impossible);
        }
        (0..self.domains.len()).for_each(|node| wave.enqueue(node));

        let mut choices = Vec::new();
        while let Some(node) = wave.lowest_entropy() {
            let variant = wave.draw(node);
            choices.push((wave.trail.len(), node, variant));
            let mut holds = wave.restrict(node, variant);
            while !holds {
                let (mark, node, variant) = choices.pop().ok_or(Unsolved::Impossible)?;
                backtracks = backtracks.checked_sub(1).ok_or(Unsolved::GaveUp)?;
                wave.rewind(mark);
                holds = wave.restrict(node, !variant);
            }
        }
        Ok(wave.domains.iter().map(|domain| domain.trailing_zeros() as usize).collect())
    }
}

/// Scrambles a number, as the SplitMix64 generator does.
pub(crate) fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

struct Wave<'a, 'b> {
    problem: &'a Problem<'b>,
    domains: Vec<Variants>,
    /// Each narrowing, as the node and what it allowed before.
    trail: Vec<(usize, Variants)>,
    /// By entropy, with noise to break ties. An entry is stale once its node's domain has changed.
    queue: BinaryHeap<Reverse<(u64, usize, Variants)>>,
    dirty: Vec<usize>,
    random: u64,
}

impl Wave<'_, '_> {
    fn next_random(&mut self) -> u64 {
        self.random = scramble(self.random);
        self.random
    }

    fn enqueue(&mut self, node: usize) {
        let domain = self.domains[node];
        if domain.count_ones() > 1 {
            let (sum, logs) = each(domain)
                .map(|variant| self.problem.weights[variant])
                .fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            // Coarse, so that the last digits of a platform's logarithm hardly ever matter.
            let entropy = ((f32::ln(sum) - logs / sum) * 1024.0) as u64;
            let key = entropy << 32 | self.next_random() >> 32;
            self.queue.push(Reverse((key, node, domain)));
        }
    }

    fn lowest_entropy(&mut self) -> Option<usize> {
        std::iter::from_fn(|| self.queue.pop())
            .find(|Reverse((_, node, domain))| self.domains[*node] == *domain)
            .map(|entry| entry.0.1)
    }

    fn draw(&mut self, node: usize) -> Variants {
        let weighted = each(self.domains[node]).map(|variant| (variant, self.problem.weights[variant].0));
        let mut left = weighted.clone().map(|(_, weight)| weight).sum::<f32>() * (self.next_random() >> 40) as f32
            / (1 << 24) as f32;
        let mut drawn = 0;
        for (variant, weight) in weighted {
            (drawn, left) = (variant, left - weight);
            if left < 0.0 {
                break;
            }
        }
        1 << drawn
    }

    /// Keeps only some of a node's variants, and says whether every node still has one.
    fn restrict(&mut self, node: usize, keep: Variants) -> bool {
        self.narrow(node, keep) && self.propagate()
    }

    fn narrow(&mut self, node: usize, keep: Variants) -> bool {
        let before = self.domains[node];
        if before & keep != before {
            self.trail.push((node, before));
            self.domains[node] &= keep;
            self.dirty.push(node);
            self.enqueue(node);
        }
        before & keep != 0
    }

    fn propagate(&mut self) -> bool {
        while let Some(node) = self.dirty.pop() {
            for link in &self.problem.links[node] {
                if !self.narrow(link.to, link.relation.allowed(self.domains[node], link.backwards)) {
                    return false;
                }
            }
        }
        true
    }

    fn rewind(&mut self, mark: usize) {
        self.dirty.clear();
        for (node, domain) in self.trail.split_off(mark).into_iter().rev() {
            self.domains[node] = domain;
            self.enqueue(node);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// Colours `nodes` that all touch each other.
    fn clique<'a>(different: &'a Relation, colours: usize, nodes: usize) -> Problem<'a> {
        let mut problem = Problem::new(&vec![1.0; colours]);
        let nodes: Vec<_> = (0..nodes).map(|_| problem.node(Variants::MAX)).collect();
        for (index, &node) in nodes.iter().enumerate() {
            nodes[..index].iter().for_each(|&earlier| problem.link(earlier, different, node));
        }
        problem
    }

    #[test]
    fn a_hopeless_search_ends_with_its_reason() {
        let different = Relation::new(20, |a, b| a != b);
        assert_eq!(clique(&different, 3, 4).solve(1, 1000), Err(Unsolved::Impossible));
        assert_eq!(clique(&different, 20, 21).solve(1, 1000), Err(Unsolved::GaveUp));
    }

    #[test]
    fn variants_come_by_weight_and_by_seed() {
        let mut problem = Problem::new(&[1.0, 3.0]);
        (0..4000).for_each(|_| _ = problem.node(0b11));
        let answer = problem.solve(7, 0).unwrap();
        assert!((2900..3100).contains(&answer.iter().sum::<usize>()));
        assert_eq!(problem.solve(7, 0).unwrap(), answer);
        assert_ne!(problem.solve(8, 0).unwrap(), answer);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_solver_agrees_with_trying_everything(
            table: u16, domains in [1..16_u64, 1..16, 1..16, 1..16, 1..16], seed: u64,
            links in prop::collection::vec((0..5_usize, 0..5_usize), 0..10),
        ) {
            let allows = |a: usize, b: usize| table >> (4 * a + b) & 1 == 1;
            let (relation, mut problem) = (Relation::new(4, allows), Problem::new(&[1.0, 2.0, 3.0, 4.0]));
            let nodes = domains.map(|domain| problem.node(domain));
            links.iter().for_each(|&(a, b)| problem.link(nodes[a], &relation, nodes[b]));
            let is_answer = |all: &[usize]| {
                all.iter().zip(domains).all(|(one, domain)| domain >> one & 1 == 1) && links.iter().all(|&(a, b)| allows(all[a], all[b]))
            };
            match problem.solve(seed, u32::MAX) {
                Ok(answer) => prop_assert!(is_answer(&answer)),
                Err(_) => prop_assert!(!(0..1024).any(|code| is_answer(&[0, 2, 4, 6, 8].map(|shift| code >> shift & 3)))),
            }
        }
    }
}
