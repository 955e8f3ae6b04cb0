//! Knights' orders, as a journal keeps them and as guests are told them.

use serde::{Deserialize, Serialize};

use super::records::{CellRecord, cell, cell_record};
use crate::build::{Block, Build};
use crate::session::{Order, Session};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum OrderRecord {
    GoTo(CellRecord),
    Wander,
    Halt,
}

impl From<Order> for OrderRecord {
    fn from(order: Order) -> Self {
        match order {
            Order::GoTo(goal) => Self::GoTo(cell_record(goal)),
            Order::Wander => Self::Wander,
            Order::Halt => Self::Halt,
        }
    }
}

impl From<OrderRecord> for Order {
    fn from(record: OrderRecord) -> Self {
        match record {
            OrderRecord::GoTo(goal) => Self::GoTo(cell(goal)),
            OrderRecord::Wander => Self::Wander,
            OrderRecord::Halt => Self::Halt,
        }
    }
}

/// The cell of each knight's legs, with its order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OrdersRecord(Vec<(CellRecord, OrderRecord)>);

impl OrdersRecord {
    pub(crate) fn of(session: &Session) -> Self {
        Self(session.orders().map(|(legs, order)| (cell_record(legs.at), order.into())).collect())
    }

    /// The legs of each knight, with its order. An order for a cell that has no legs in it is left out.
    pub(crate) fn read(&self, build: &Build) -> Vec<(Block, Order)> {
        let legs = |at| build.object_at(cell(at)).filter(|legs| build.catalog()[legs.kind].climbs().is_some());
        self.0.iter().filter_map(|&(at, order)| Some((legs(at)?, order.into()))).collect()
    }
}
