//! Reads glTF, OBJ, PLY and Mitsuba XML into Raymason scenes.
