//! A constraint solver that runs wave function collapse on any graph. It knows nothing of houses.
//!
//! Each node has a *domain*: the variants that it may still take. The solver picks the node of lowest entropy, gives it
//! a weighted random variant, and narrows the other domains to match. If a domain becomes empty, the solver backtracks:
//! it undoes the latest choice and rules that variant out. The caller limits how often it may backtrack.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A set of up to 64 variants, one bit each.
pub type Variants = u64;

/// Why a problem was not solved.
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

/// A constraint between two nodes: which pairs of variants they may have.
#[derive(Clone, Debug)]
pub struct Relation {
    /// The first table gives, for each variant of the first node, the variants that the second node may have. The
    /// second table gives the reverse.
    allowed: [Vec<Variants>; 2],
}

impl Relation {
    /// A relation among `count` variants, at most 64, in which `allows(first, second)` says whether a pair is allowed.
    pub fn new(count: usize, allows: impl Fn(usize, usize) -> bool) -> Self {
        let count = count.min(Variants::BITS as usize);
        let table = |allows: &dyn Fn(usize, usize) -> bool| {
            (0..count).map(|a| (0..count).filter(|&b| allows(a, b)).map(|b| 1 << b).sum()).collect()
        };
        Self { allowed: [table(&allows), table(&|second, first| allows(first, second))] }
    }

    /// The variants that the second node may have if the first has one of `given`. With `backwards`, the two nodes swap
    /// roles.
    pub fn allowed(&self, given: Variants, backwards: bool) -> Variants {
        let table = &self.allowed[usize::from(backwards)];
        variants_in(given).filter_map(|variant| table.get(variant)).fold(0, |all, some| all | some)
    }
}

/// The index of each variant in a set, lowest first.
fn variants_in(mut variants: Variants) -> impl Iterator<Item = usize> + Clone {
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
    /// For each variant, its weight `w` and `w * ln(w)`. Entropy is computed from the sums of both.
    weights: Vec<(f32, f32)>,
    /// For each node, the variants that it may have before solving starts.
    domains: Vec<Variants>,
    /// For each node, its constraints with other nodes.
    links: Vec<smallvec::SmallVec<[Link<'a>; 4]>>,
}

/// A constraint as seen from one of its two nodes.
#[derive(Clone, Copy, Debug)]
struct Link<'a> {
    /// The node at the other end.
    to: usize,
    relation: &'a Relation,
    /// Whether `to` is the relation's first node rather than its second.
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

    /// Finds a variant for each node, and returns the variants in the order in which the nodes were added.
    ///
    /// The search gives up if it would have to undo more than `backtracks` choices. The same seed gives the same
    /// answer.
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
            let variant = wave.pick_variant(node);
            choices.push((wave.trail.len(), node, variant));
            let mut is_consistent = wave.restrict(node, variant);
            while !is_consistent {
                let (mark, node, variant) = choices.pop().ok_or(Unsolved::Impossible)?;
                backtracks = backtracks.checked_sub(1).ok_or(Unsolved::GaveUp)?;
                wave.rewind(mark);
                is_consistent = wave.restrict(node, !variant);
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

/// The state of one search for a solution.
struct Wave<'a, 'b> {
    problem: &'a Problem<'b>,
    /// For each node, the variants that it may still have.
    domains: Vec<Variants>,
    /// The undo log for backtracking. Each entry is a node whose domain was narrowed, and the domain that it had
    /// before.
    trail: Vec<(usize, Variants)>,
    /// The undecided nodes, lowest entropy first, as (key, node, domain). The key is the entropy followed by random
    /// bits that break ties. An entry is stale, and is skipped, if the node's domain is no longer the one recorded.
    queue: BinaryHeap<Reverse<(u64, usize, Variants)>>,
    /// The nodes whose domains have changed since their neighbours were last narrowed to match.
    dirty: Vec<usize>,
    /// The state of the random number generator.
    random: u64,
}

impl Wave<'_, '_> {
    fn next_random(&mut self) -> u64 {
        self.random = scramble(self.random);
        self.random
    }

    /// Queues a node at its current entropy, if it still has more than one variant.
    fn enqueue(&mut self, node: usize) {
        let domain = self.domains[node];
        if domain.count_ones() > 1 {
            let (sum, logs) = variants_in(domain)
                .map(|variant| self.problem.weights[variant])
                .fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            // The entropy is rounded coarsely, so that small differences between platforms' logarithms hardly ever
            // change the answer.
            let entropy = ((f32::ln(sum) - logs / sum) * 1024.0) as u64;
            let key = entropy << 32 | self.next_random() >> 32;
            self.queue.push(Reverse((key, node, domain)));
        }
    }

    /// Takes the undecided node of lowest entropy from the queue, or returns `None` if every node is decided.
    fn lowest_entropy(&mut self) -> Option<usize> {
        std::iter::from_fn(|| self.queue.pop())
            .find(|Reverse((_, node, domain))| self.domains[*node] == *domain)
            .map(|entry| entry.0.1)
    }

    /// Picks one of a node's remaining variants at random, in proportion to their weights.
    fn pick_variant(&mut self, node: usize) -> Variants {
        let weighted = variants_in(self.domains[node]).map(|variant| (variant, self.problem.weights[variant].0));
        let mut remaining = weighted.clone().map(|(_, weight)| weight).sum::<f32>() * (self.next_random() >> 40) as f32
            / (1 << 24) as f32;
        let mut drawn = 0;
        for (variant, weight) in weighted {
            (drawn, remaining) = (variant, remaining - weight);
            if remaining < 0.0 {
                break;
            }
        }
        1 << drawn
    }

    /// Narrows a node's domain to `keep` and propagates the change. Returns whether every node still has a variant.
    fn restrict(&mut self, node: usize, keep: Variants) -> bool {
        self.narrow(node, keep) && self.propagate()
    }

    /// Removes the variants that are not in `keep` from one node's domain. Returns whether any variant remains.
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

    /// Narrows the neighbours of dirty nodes until nothing changes. Returns false if a domain becomes empty.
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

    /// Undoes narrowings, latest first, until the trail is `mark` entries long.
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

    /// A graph-colouring problem in which every node must differ from every other node.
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
