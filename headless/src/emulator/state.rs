//! The state that models keep for an object. It is the object's data, so it is freed with the object, and it can only
//! be changed through [`Paid`], so it counts toward the memory limit.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use tscript::{Interpreter, Object, Result};

use super::Call;
use crate::paid::{HeapSize, Paid};

/// A type that a model can keep for an object.
pub(super) trait State: HeapSize + Default + 'static {}

impl<T: HeapSize + Default + 'static> State for T {}

/// One object's states, each of which is a `Paid` of a different type.
#[derive(Clone, Default)]
struct States(Rc<RefCell<Vec<Box<dyn Any>>>>);

/// The states that are not their objects' data yet. An object gets data only when a model first keeps something for it,
/// so that other objects cost no more than they do without an emulator. A model cannot change the interpreter then.
#[derive(Default)]
pub(super) struct NewStates(RefCell<HashMap<Object, States>>);

impl NewStates {
    /// Gives each object its states.
    pub(super) fn hand_over(&self, vm: &mut Interpreter) {
        if !self.0.borrow().is_empty() {
            for (object, states) in self.0.take() {
                // This fails if the object has been deleted since, and its states are then dropped.
                _ = vm.set_data(object, states);
            }
        }
    }
}

impl Call<'_> {
    /// Calls `work` with an object's state of type `T`, or with the default if it has none.
    pub(super) fn read<T: State, R>(&self, object: Object, work: impl FnOnce(&T) -> R) -> R {
        let states = self.states(object);
        let all = states.as_ref().map(|states| states.0.borrow());
        match all.iter().flat_map(|all| all.iter()).find_map(|state| state.downcast_ref::<Paid<T>>()) {
            Some(state) => work(state),
            None => work(&T::default()),
        }
    }

    /// Returns a copy of an object's state of type `T`.
    pub(super) fn get<T: State + Copy>(&self, object: Object) -> T {
        self.read(object, |state: &T| *state)
    }

    /// Calls `work` with the state of type `T` that belongs to `this`.
    pub(super) fn own<T: State, R>(&self, work: impl FnOnce(&T) -> R) -> R {
        self.read(self.this, work)
    }

    /// Changes an object's state of type `T`, and pays for its growth. A deleted object keeps no state. `work` must not
    /// use other state of the object, because all of it is borrowed meanwhile.
    pub(super) fn change<T: State, R>(&self, object: Object, work: impl FnOnce(&mut T) -> R) -> Result<R> {
        let Some(states) = self.states(object).or_else(|| self.new_states(object)) else {
            return Ok(work(&mut T::default()));
        };
        let mut all = states.0.borrow_mut();
        if let Some(state) = all.iter_mut().find_map(|state| state.downcast_mut::<Paid<T>>()) {
            return state.change(self.meter(), work);
        }
        let mut state = Paid::<T>::default();
        let result = state.change(self.meter(), work)?;
        all.push(Box::new(state));
        Ok(result)
    }

    /// Changes the state of type `T` that belongs to `this`.
    pub(super) fn change_own<T: State, R>(&self, work: impl FnOnce(&mut T) -> R) -> Result<R> {
        self.change(self.this, work)
    }

    /// Removes and returns an object's state of type `T`.
    pub(super) fn take<T: State>(&self, object: Object) -> Paid<T> {
        let taken = self.states(object).and_then(|states| {
            let mut all = states.0.borrow_mut();
            let position = all.iter().position(|state| state.is::<Paid<T>>())?;
            all.swap_remove(position).downcast().ok()
        });
        taken.map(|state| *state).unwrap_or_default()
    }

    /// Returns the object on which engine-wide state is kept.
    pub(super) fn engine(&self) -> Object {
        self.vm.root()
    }

    fn states(&self, object: Object) -> Option<States> {
        let new = || self.emulator.new_states.0.borrow().get(&object).filter(|_| self.vm.exists(object)).cloned();
        self.vm.data(object).cloned().or_else(new)
    }

    fn new_states(&self, object: Object) -> Option<States> {
        self.vm.exists(object).then(|| self.emulator.new_states.0.borrow_mut().entry(object).or_default().clone())
    }
}
