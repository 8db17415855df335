{
let view = RenderView::new(&snapshot, 0.0)?;               // the shutter opens at 0 s
for holder in view.meshes() {
    let tree = holder.original().data(|| build_tree(holder.shape()));  // once for all instances
    draw(&tree, holder.transform(), holder.material());
}
let next = view.at(1.0 / 24.0)?;                           // keeps the trees of unchanged shapes
next
}
