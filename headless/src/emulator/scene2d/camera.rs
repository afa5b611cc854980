//! A scene window: the scene that it shows, its camera, and the conversion between its pixels and the scene's points.

use std::ops::Range;

use glam::Vec2;
use tscript::{Object, Result, Value};

use super::arguments::{Arguments, with_point, with_two_points};
use super::rectangle::Rectangle;
use super::{Flavor, body, scene};
use crate::emulator::call::{id_or, ok};
use crate::emulator::{Call, Models};
use crate::paid::owns_nothing;

/// The seconds that a move of the camera takes by default.
const MOVE_SECONDS: f32 = 2.0;
const MIN_ZOOM: f32 = 0.000_001;

pub(super) const MODELS: Models = &[
    ("SceneWindow::setScene", set_scene),
    ("SceneWindow::resetScene", |c| change(c, |camera| camera.scene = None)),
    ("SceneWindow::getScene", |c| id_or(shown_scene(c), ())),
    ("SceneWindow::setCameraPosition", |c| set_position(c, Which::Current)),
    ("SceneWindow::setCameraSize", |c| set_size(c, Which::Current)),
    ("SceneWindow::setCameraArea", |c| set_area(c, Which::Current)),
    ("SceneWindow::setCameraZoom", |c| set_zoom(c, Which::Current)),
    ("SceneWindow::setTargetCameraPosition", |c| set_position(c, Which::Target)),
    ("SceneWindow::setTargetCameraSize", |c| set_size(c, Which::Target)),
    ("SceneWindow::setTargetCameraArea", |c| set_area(c, Which::Target)),
    ("SceneWindow::setTargetCameraZoom", |c| set_zoom(c, Which::Target)),
    ("SceneWindow::getCameraPosition", |c| body::point(c, view(c).center)),
    ("SceneWindow::getCameraSize", |c| body::point(c, view(c).size)),
    ("SceneWindow::getCameraArea", get_area),
    ("SceneWindow::getCameraZoom", |c| ok(view(c).zoom)),
    ("SceneWindow::startCameraMove", start_move),
    ("SceneWindow::stopCameraMove", |c| jump_to(c, view(c))),
    ("SceneWindow::completeCameraMove", complete_move),
    ("SceneWindow::getIsCameraMoving", |c| ok(progress(c).is_some_and(|progress| progress < 1.0))),
    ("SceneWindow::mount", mount),
    ("SceneWindow::dismount", dismount),
    ("SceneWindow::getIsCameraMounted", |c| ok(mount_point(c).is_some())),
    ("SceneWindow::setViewLimitOn", set_limit),
    ("SceneWindow::setViewLimitOff", |c| change(c, |camera| camera.limit = None)),
    ("SceneWindow::getWorldPoint", get_world_point),
    ("SceneWindow::getWindowPoint", get_window_point),
    ("t2dSceneWindow::setSceneGraph", set_scene),
    ("t2dSceneWindow::getSceneGraph", |c| id_or(shown_scene(c), ())),
    ("t2dSceneWindow::setCurrentCameraPosition", |c| set_position(c, Which::Current)),
    ("t2dSceneWindow::setCurrentCameraArea", |c| set_area(c, Which::Current)),
    ("t2dSceneWindow::setCurrentCameraZoom", |c| set_zoom(c, Which::Current)),
    ("t2dSceneWindow::setTargetCameraPosition", |c| set_position(c, Which::Target)),
    ("t2dSceneWindow::setTargetCameraArea", |c| set_area(c, Which::Target)),
    ("t2dSceneWindow::setTargetCameraZoom", |c| set_zoom(c, Which::Target)),
    ("t2dSceneWindow::getCurrentCameraPosition", |c| body::point(c, view(c).center)),
    ("t2dSceneWindow::getCurrentCameraSize", |c| body::point(c, view(c).size)),
    ("t2dSceneWindow::getCurrentCameraArea", get_area),
    ("t2dSceneWindow::getCurrentCameraZoom", |c| ok(view(c).zoom)),
    ("t2dSceneWindow::startCameraMove", start_move),
    ("t2dSceneWindow::stopCameraMove", |c| jump_to(c, view(c))),
    ("t2dSceneWindow::completeCameraMove", complete_move),
    ("t2dSceneWindow::getIsCameraMoving", |c| ok(progress(c).is_some_and(|progress| progress < 1.0))),
    ("t2dSceneWindow::mount", mount),
    ("t2dSceneWindow::dismount", dismount),
    ("t2dSceneWindow::getIsCameraMounted", |c| ok(mount_point(c).is_some())),
    ("t2dSceneWindow::setViewLimitOn", set_limit),
    ("t2dSceneWindow::setViewLimitOff", |c| change(c, |camera| camera.limit = None)),
    ("t2dSceneWindow::getWorldPoint", get_world_point),
    ("t2dSceneWindow::getWindowPoint", get_window_point),
];

#[derive(Clone, Copy, Default)]
struct Camera {
    scene: Option<Object>,
    /// The view, or the one that a move has started from.
    view: View,
    /// The view that the next move goes to.
    target: View,
    travel: Option<Travel>,
    /// The object that the camera follows, and the local point of it.
    mount: Option<(Object, Vec2)>,
    limit: Option<Rectangle>,
}
owns_nothing!(Camera);

#[derive(Clone, Copy)]
struct View {
    center: Vec2,
    size: Vec2,
    zoom: f32,
}

#[derive(Clone, Copy)]
struct Travel {
    to: View,
    /// The simulated times of the start and of the end, in seconds.
    start: f64,
    end: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Which {
    Current,
    Target,
}

impl Default for View {
    fn default() -> Self {
        Self { center: Vec2::ZERO, size: Vec2::new(100.0, 75.0), zoom: 1.0 }
    }
}

fn own(call: &Call) -> Camera {
    call.get(call.this)
}

fn change(call: &Call, edit: impl FnOnce(&mut Camera)) -> Result<Value> {
    call.change_own(edit).and(ok(()))
}

pub(super) fn shown_scene(call: &Call) -> Option<Object> {
    own(call).scene.filter(|scene| call.vm.exists(*scene))
}

fn set_scene(call: &mut Call) -> Result<Value> {
    let scene = call.object(0).filter(|scene| scene::is_scene(call, *scene));
    if scene.is_none() && !call.arg(0).is_empty() {
        return call.fail("a scene window can only show a scene").and(ok(()));
    }
    change(call, |camera| camera.scene = scene)
}

/// Returns the fraction of the camera's last move that has been made.
fn progress(call: &Call) -> Option<f32> {
    let (Travel { start, end, .. }, now) = (own(call).travel?, call.vm.time().as_secs_f64());
    Some(if now < end { ((now - start) / (end - start)) as f32 } else { 1.0 })
}

fn mount_point(call: &Call) -> Option<Vec2> {
    let (object, offset) = own(call).mount.filter(|(object, _)| call.vm.exists(*object))?;
    Some(body::world_point(call, object, offset))
}

fn view(call: &Call) -> View {
    let (camera, progress) = (own(call), progress(call).unwrap_or_default());
    let (from, to) = (camera.view, camera.travel.map_or(camera.view, |travel| travel.to));
    let center = mount_point(call).unwrap_or(from.center.lerp(to.center, progress));
    View { center, size: from.size.lerp(to.size, progress), zoom: from.zoom + (to.zoom - from.zoom) * progress }
}

/// Sets the view, and ends any move.
fn jump_to(call: &Call, view: View) -> Result<Value> {
    change(call, |camera| (camera.view, camera.target, camera.travel) = (view, view, None))
}

fn edit_view(call: &Call, which: Which, edit: impl FnOnce(&mut View)) -> Result<Value> {
    if which == Which::Target {
        return change(call, |camera| edit(&mut camera.target));
    }
    let mut view = view(call);
    edit(&mut view);
    jump_to(call, view)
}

/// Sets the centre, and the size if that follows.
fn set_position(call: &mut Call, which: Which) -> Result<Value> {
    with_point(call, |call, center, mut rest| {
        let size = Arguments::from(call, 0).two_points().map(|(_, size)| size).or(rest.point());
        edit_view(call, which, |view| (view.center, view.size) = (center, size.unwrap_or(view.size)))
    })
}

fn set_size(call: &mut Call, which: Which) -> Result<Value> {
    with_point(call, |call, size, _| edit_view(call, which, |view| view.size = size))
}

fn set_area(call: &mut Call, which: Which) -> Result<Value> {
    with_two_points(call, |call, a, b, _| {
        edit_view(call, which, |view| *view = View { center: a.midpoint(b), size: (b - a).abs(), zoom: 1.0 })
    })
}

fn set_zoom(call: &mut Call, which: Which) -> Result<Value> {
    let zoom = call.arg(0).as_f32().max(MIN_ZOOM);
    edit_view(call, which, |view| view.zoom = zoom)
}

fn get_area(call: &mut Call) -> Result<Value> {
    let View { center, size, .. } = view(call);
    ok(Flavor::own(call).point_format().corners(center - size / 2.0, center + size / 2.0))
}

fn start_move(call: &mut Call) -> Result<Value> {
    let (from, start) = (view(call), call.vm.time().as_secs_f64());
    let end = start + f64::from(Arguments::from(call, 0).number(MOVE_SECONDS));
    change(call, |camera| (camera.view, camera.travel) = (from, Some(Travel { to: camera.target, start, end })))
}

fn complete_move(call: &mut Call) -> Result<Value> {
    own(call).travel.map_or(ok(()), |travel| jump_to(call, travel.to))
}

fn mount(call: &mut Call) -> Result<Value> {
    let Some(object) = call.object_of(0, "SceneObject") else {
        return call.fail("a camera can only be mounted on a scene object").and(ok(()));
    };
    let offset = Arguments::from(call, 1).point().unwrap_or_default();
    change(call, |camera| camera.mount = Some((object, offset)))?;
    jump_to(call, view(call))
}

fn dismount(call: &mut Call) -> Result<Value> {
    jump_to(call, view(call))?;
    change(call, |camera| camera.mount = None)
}

fn set_limit(call: &mut Call) -> Result<Value> {
    with_two_points(call, |call, a, b, _| change(call, |camera| camera.limit = Some(Rectangle::between(a, b))))
}

/// Returns the points of the scene at the window's top left corner and at its bottom right corner.
fn visible_corners(call: &Call) -> Range<Vec2> {
    let View { mut center, size, zoom } = view(call);
    let half_size = size / zoom / 2.0;
    if let Some(limit) = own(call).limit {
        let slack = (limit.half_size - half_size).max(Vec2::ZERO);
        center = center.max(limit.center - slack).min(limit.center + slack);
    }
    let to_bottom_right = half_size * Vec2::new(1.0, Flavor::own(call).pick(-1.0, 1.0));
    center - to_bottom_right..center + to_bottom_right
}

fn get_world_point(call: &mut Call) -> Result<Value> {
    with_point(call, |call, pixel, _| {
        let (Range { start, end }, extent) = (visible_corners(call), Vec2::from(body::numbers(call, "Extent")?));
        body::point(call, start + (end - start) * pixel / extent)
    })
}

fn get_window_point(call: &mut Call) -> Result<Value> {
    with_point(call, |call, point, _| {
        let (Range { start, end }, extent) = (visible_corners(call), Vec2::from(body::numbers(call, "Extent")?));
        body::point(call, (point - start) * extent / (end - start))
    })
}
