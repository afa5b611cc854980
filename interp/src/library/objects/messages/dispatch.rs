//! Passing a message to the listeners of a queue, and through an EventManager among them to its subscribers.

use tscript_sim::{ObjectId, Text, Value};

use super::publisher::Publisher;
use super::queues::is_a;
use super::subscriptions::{Place, Topic};
use crate::diagnostic::abbreviated;
use crate::library::objects::broadcast::Calls;
use crate::runtime::{Callable, Env, Step, This, World, id_value};
use crate::{DiagnosticKind, Result};

pub(super) enum Content {
    /// The name of an event, and its data.
    Event(Text, Value),
    /// An object of the class Message.
    Object(ObjectId),
}

/// How far an EventManager has got through the subscribers of an event, who may come and go as they are called.
struct Posting {
    manager: ObjectId,
    topic: Topic,
    /// The place and the serial number of the subscription that was called last.
    called: Option<(Place, u64)>,
}

impl Posting {
    fn next_call(&mut self, env: &mut Env<World>, data: &Value) -> Result<Option<Step>> {
        let manager = Publisher::Manager(This(self.manager));
        while env.heap.objects.get(self.manager).is_some() {
            env.meter().spend(0)?;
            let refills_place = env.rules.objects.subscriber_leaves_after_call;
            let next = manager.with(env, |all, objects, meter| {
                let mut first_from = |place| all.first_from((self.topic, place), manager.gap(), objects, meter);
                let Some((place, serial)) = self.called else { return first_from(0) };
                let successor = first_from(place).filter(|(_, found)| refills_place && found.serial != serial);
                successor.or_else(|| first_from(place + 1))
            });
            let Some((place, subscription)) = next else { break };
            self.called = Some((place, subscription.serial));
            if let Some(call) = method_call(env, subscription.listener, &subscription.method, [data.clone()]) {
                return Ok(Some(call));
            }
        }
        Ok(None)
    }
}

fn method_call<const N: usize>(env: &mut Env<World>, id: ObjectId, name: &[u8], arguments: [Value; N]) -> Option<Step> {
    let method = env.method_named(id, name)?;
    Some(Step::Call(Callable::Known(method, Some(id)), std::iter::once(id_value(id)).chain(arguments).collect()))
}

/// Finishes a built-in by dispatching a message. The result is false if a listener stopped it.
pub(super) fn dispatch(env: &mut Env<World>, queue: Text, content: Content) -> Result<Value> {
    let topic = Publisher::Queues.topic(env, &queue);
    if topic.is_none() {
        env.warn(DiagnosticKind::Arguments, format!("there is no message queue `{}`", abbreviated(&queue)));
    }
    let all = Publisher::Queues.listeners(env, topic)?;
    // The newest listener is first. An engine's manager joins its queue as it is made, so it counts as the oldest.
    let world: &World = env;
    let of_kind = |managers| all.iter().rev().filter(move |&&(id, _)| is_a(world, id, "EventManager") == managers);
    let listeners = env.collect(of_kind(false).chain(of_kind(true)).cloned())?;
    dispatch_to(env, listeners, queue, content)
}

pub(super) fn dispatch_to(env: &mut Env<World>, listeners: Calls, queue: Text, content: Content) -> Result<Value> {
    let bytes = match &content {
        Content::Event(event, data) => event.heap_bytes() + data.heap_bytes(),
        Content::Object(_) => 0,
    };
    let (mut listeners, mut posting, mut has_called) = (listeners.into_iter(), None::<Posting>, false);
    env.finish_holding(queue.heap_bytes() + bytes, move |env: &mut Env<World>, answer: Value| {
        let stopped = Step::Done(Value::from_int(0));
        let heeds_answer = posting.is_none() || env.rules.objects.subscriber_can_stop_event && !answer.is_empty();
        if std::mem::replace(&mut has_called, true) && heeds_answer && !answer.is_true(&env.rules.numbers) {
            return Ok(stopped);
        }
        loop {
            if let (Some(posting), Content::Event(_, data)) = (&mut posting, &content)
                && let Some(call) = posting.next_call(env, data)?
            {
                return Ok(call);
            }
            posting = None;
            let Some((id, _)) = listeners.find(|&(id, _)| env.heap.objects.get(id).is_some()) else {
                return Ok(Step::Done(Value::from_int(1)));
            };
            let call = match (&content, is_a(env, id, "EventManager")) {
                (Content::Event(event, _), true) => {
                    let topic = Publisher::Manager(This(id)).topic(env, event);
                    posting = topic.map(|topic| Posting { manager: id, topic, called: None });
                    continue;
                }
                (Content::Object(_), true) => continue,
                (Content::Event(event, data), false) => {
                    let arguments = [queue.clone().into(), event.clone().into(), data.clone()];
                    method_call(env, id, b"onMessageReceived", arguments)
                }
                (&Content::Object(message), false) => {
                    method_call(env, id, b"onMessageObjectReceived", [queue.clone().into(), id_value(message)])
                }
            };
            return Ok(call.unwrap_or(stopped));
        }
    })
}
