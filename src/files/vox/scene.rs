//! The scene graph: which models are seen in the first frame, and where.

use super::chunks::{Contents, Node};
use super::placement::Placement;
use super::{MAX_DEPTH, MAX_VISITS, VoxError};

/// Each visible instance of a model, as the model's index in the file and its placement.
pub(super) fn instances(contents: &Contents) -> Result<Vec<(usize, Placement)>, VoxError> {
    // In a file with no scene graph, the models are the frames of an animation, so only the first is used.
    let Some(&root) = contents.nodes.keys().min() else {
        return Ok(contents.models.first().map(|_| (0, Placement::NONE)).into_iter().collect());
    };
    let mut walk = Walk { contents, path: Vec::new(), visits: 0, instances: Vec::new() };
    walk.visit(root, Placement::NONE)?;
    Ok(walk.instances)
}

/// The state of a depth-first walk of the scene graph.
struct Walk<'a> {
    contents: &'a Contents<'a>,
    /// The nodes from the root to the current node, which are kept to detect cycles.
    path: Vec<u32>,
    /// How many visits the walk has made. A node with several parents is visited once for each path to it.
    visits: usize,
    instances: Vec<(usize, Placement)>,
}

impl Walk<'_> {
    fn visit(&mut self, number: u32, placement: Placement) -> Result<(), VoxError> {
        self.visits += 1;
        if self.path.contains(&number) {
            return Err(VoxError::Cycle(number));
        }
        if self.visits > MAX_VISITS || self.path.len() == MAX_DEPTH {
            return Err(VoxError::TooIntricate);
        }
        self.path.push(number);
        match self.contents.nodes.get(&number).ok_or(VoxError::Missing("node", number))? {
            Node::Hidden | Node::Shape(None) => {}
            Node::Transform { layer, .. } if self.contents.hidden_layers.contains(layer) => {}
            Node::Transform { child, placement: own, .. } => self.visit(*child, placement.after(*own))?,
            Node::Group(children) => children.iter().try_for_each(|&child| self.visit(child, placement))?,
            &Node::Shape(Some(model)) => {
                self.contents.models.get(model as usize).ok_or(VoxError::Missing("model", model))?;
                self.instances.push((model as usize, placement));
            }
        }
        self.path.pop();
        Ok(())
    }
}
