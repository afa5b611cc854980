//! The engines, one row each. To add an engine, write its row and list it in [`TABLE`].

use tscript_grammar::{ColorCodes, DocComments, Keywords};
use tscript_sim::{
    IdSyntax, IntWidth, Notation, NumberRules, Overflow, Precision, RegistryRules, Removal, TextToInt, Truth,
};

use crate::rules::*;

/// Every engine, in the order in which lists show them.
pub(crate) static TABLE: &[Rules] = &[TGE, T2D, T3D3, T3D4, TGE14, MBG, BLOCKLAND, TGB, T3D4_DEV];

pub(crate) static DEFAULT: &Rules = &T3D3;

/// No evidence but an engine's extension and its DSO formats.
const UNDETECTED: Detection = Detection { signs: &[], ruled_out_by: &[], rank_by_natives: None, also_counted: None };

/// Torque Game Engine 1.0, the base of all other rows.
pub const TGE: Rules = Rules {
    name: "tge",
    family: Family::Tge,
    release: Release {
        engine_name: "Torque Game Engine",
        version_number: 1000,
        version: "1.0",
        local_time: LocalTime::DateAndTime,
    },
    syntax: Syntax { colors: ColorCodes::FromByte2, doc_comments: DocComments::Ignored, keywords: Keywords::Basic },
    numbers: NumberRules {
        precision: Precision::Six,
        notation: Notation::Standard,
        other_text_is_zero: false,
        truth: Truth::Numbers,
        overflow: Overflow::Saturates,
        width: IntWidth::Unsigned32,
        int_result_reads_as_single: false,
        ints_print_wide: false,
        variable_text_int: TextToInt::ThroughSingle,
        large_variable_is_lowest: false,
        long_variable_is_zero: false,
        result_text_int_is_unsigned: true,
    },
    language: LanguageRules {
        passing: Passing::AsText,
        locals: LocalKind::Named,
        float_literals_are_single: false,
        literal_precision: Precision::Six,
        folds_literals: false,
        nan_is_less_and_equal: false,
        conditional_type: ConditionalType::OfFirstBranch,
        if_tests_text: false,
        results_keep_type: false,
        masks_small_modulo: false,
        copies_keep_type: false,
        double_text: DoubleText::None,
        fields_read_as_long: false,
        calls_convert_through_float: false,
        functions_yield_last_text: true,
        eval_yields_last_text: true,
        components: Components::None,
        this_is_id: false,
        parent_uses_argument: false,
        packages_are_a_stack: true,
        activates_undefined_packages: true,
        final_builtins: "",
    },
    objects: ObjectRules {
        registry: RegistryRules { first_id: 1027, id_syntax: IdSyntax::Lenient, removal: Removal::LastFillsGap },
        base_fields: &[],
        script_objects_have_enabled: false,
        short_type_names: false,
        foreign_classes: &[
            "Array",
            "ArrayObject",
            "EventManager",
            "FileStreamObject",
            "JSONObject",
            "Message",
            "NoiseGenerator",
            "RandomNumberGenerator",
            "ScriptTickObject",
            "SimResponseCurve",
            "SimXMLDocument",
            "StreamObject",
        ],
        linking: Linking::AtCreation,
        linked_class_can_be_super: true,
        refused_class_keeps_old: false,
        renaming_relinks: true,
        callbacks: Callbacks::None,
        returns_objects_as_text: false,
        word_lists_have_no_fields: false,
        computed_classes_keep_case: true,
        names_are_unique: false,
        class_names_are_reserved: false,
        copy_source_is_required: false,
        copy_joins_source_group: false,
        copies_from_base_class: false,
        reopening_copies_source: false,
        clone_is_named: false,
        clone_joins_group: false,
        clone_shares_members: false,
        clone_copies_dynamic_fields: false,
        clone_has_fields_on_add: false,
        assign_needs_same_class: false,
        assign_copies_name: false,
        field_names_take_index: false,
        dynamic_field_has_value: false,
        sets_report_changes: false,
        set_can_hold_itself: true,
        group_clear_deletes: false,
        dying_group_empties: false,
        child_test_takes_name: false,
        missing_child_is_zero: true,
        subscriber_can_stop_event: true,
        subscriber_leaves_after_call: false,
    },
    events: EventRules { ties: Ties::NewestFirst, schedules_namespaced_functions: false },
    scripts: ScriptRules {
        own_extension: None,
        exec_accepts: None,
        exec_resolves_parents: true,
        has_root_variable: true,
        dso_formats: &[33, 174],
        exec_runs_broken_files: false,
        exec_flag_is_boolean: false,
        compile_leaves_copy: true,
        compile_passes_broken_files: false,
    },
    files: FileRules {
        parent_starts_at_script: true,
        tilde_is_mod_folder: true,
        backslash_separates: false,
        patterns: Patterns::RelativePath,
        writes_beside_script: true,
        reads_beside_script: true,
        keeps_unknown_expandos: false,
        keeps_relative_paths: false,
        exports_empty_text: true,
        xml_keeps_spaces: false,
        size_expands_path: true,
        opens_empty_files: true,
        always_saved: &[],
        obeys_can_save: false,
    },
    text: TextRules {
        first_word_ends_at_space_only: true,
        negative_range_end_is_open: true,
        range_keeps_final_separator: true,
        removes_final_separator: false,
        next_token_is_global: false,
        next_token_clears: true,
        substring_length_may_be_open: false,
        compare_gives_sign: true,
        trailing_number_eats_short_stem: false,
        strips_line_breaks: false,
    },
    math: MathRules {
        scalar_width: FloatWidth::Single,
        rounding_wraps: false,
        angles: AngleUnit::Radians,
        angle_conversion: FloatWidth::Double,
        atan_takes_x_first: false,
        has_rotation_namespace: false,
        rounds_away_from_zero: false,
        quadratic_roots_negated: true,
        solver_epsilon: 1e-8,
        vector_length_is_text: true,
        normalizes_tiny_vectors: true,
        basis_angles: AngleUnit::Radians,
        euler_turn: EulerTurn::Clockwise,
        axis_method: AxisMethod::FromCosine,
        first_seed: 29377,
        negative_bound: NegativeBound::Wraps,
        seed_minus_one_is_clock: false,
        negative_seed_wraps: true,
        color_curve: ColorCurve::Linear,
        hex_color_reversed: false,
        unknown_color_is_white: false,
        pink_red: 255,
    },
    game: GameRules {
        natives: NativeTable::Tge,
        dimensions: Dimensions::Three,
        // Read from the source of 1.4, except the slots, which are read from that of 1.2.
        play: PlayRules {
            image_slots: 8,
            images_keep_exact_time: false,
            helpers_notify_datablocks: false,
            triggers_need_datablocks: true,
            players_need_shapes: false,
            remounting_is_silent: false,
            transforms_keep_missing_words: true,
            rays_give_distance: false,
            no_object: "0",
            colors_read_as_names: false,
        },
        related_natives: &[NativeTable::T3d3, NativeTable::T2d],
        command_line: &["Game"],
        module_class: None,
        module_needs_script: true,
        gains_namespaces: true,
        extension_variable: None,
        target_title: None,
        detection: Detection {
            signs: &[Sign::Copy(CopyForm::AfterHeader), Sign::Extension("vl2")],
            ruled_out_by: &[Sign::Copy(CopyForm::InHeader)],
            rank_by_natives: Some(3),
            also_counted: None,
        },
    },
};

/// Torque2D 4.
pub const T2D: Rules = Rules {
    name: "t2d",
    family: Family::T2d,
    release: Release { engine_name: "Torque 2D", version_number: 4000, version: "v4.0.0", ..TGE.release },
    syntax: Syntax { colors: ColorCodes::FromByte1, doc_comments: DocComments::Statements, ..TGE.syntax },
    numbers: NumberRules {
        precision: Precision::Nine,
        width: IntWidth::Signed64,
        overflow: Overflow::SaturatesAt64,
        variable_text_int: TextToInt::Prefix,
        large_variable_is_lowest: true,
        long_variable_is_zero: true,
        ..TGE.numbers
    },
    language: LanguageRules {
        float_literals_are_single: true,
        literal_precision: Precision::Nine,
        components: Components::LettersAndNames,
        ..TGE.language
    },
    objects: ObjectRules {
        registry: RegistryRules { first_id: 1091, removal: Removal::KeepsOrder, ..TGE.objects.registry },
        base_fields: &[
            ("Name", BaseField::Name),
            ("canSaveDynamicFields", BaseField::CanSaveDynamicFields),
            ("internalName", BaseField::InternalName),
            ("parentGroup", BaseField::ParentGroup),
            ("superclass", BaseField::SuperClass),
            ("class", BaseField::Class),
            ("hidden", BaseField::Hidden),
            ("locked", BaseField::Locked),
        ],
        script_objects_have_enabled: true,
        short_type_names: true,
        foreign_classes: &["ArrayObject", "JSONObject", "ScriptTickObject", "SimResponseCurve"],
        linking: Linking::Live,
        linked_class_can_be_super: false,
        callbacks: Callbacks::AllClasses,
        word_lists_have_no_fields: true,
        computed_classes_keep_case: false,
        copy_joins_source_group: true,
        assign_needs_same_class: true,
        assign_copies_name: true,
        ..TGE.objects
    },
    events: EventRules { ties: Ties::OldestFirst, schedules_namespaced_functions: true },
    scripts: ScriptRules { dso_formats: &[43, 44], ..TGE.scripts },
    files: FileRules {
        tilde_is_mod_folder: false,
        backslash_separates: true,
        patterns: Patterns::FullPath,
        keeps_unknown_expandos: true,
        keeps_relative_paths: true,
        always_saved: &["Name"],
        ..TGE.files
    },
    text: TextRules {
        negative_range_end_is_open: false,
        removes_final_separator: true,
        compare_gives_sign: false,
        ..TGE.text
    },
    math: MathRules {
        angles: AngleUnit::Degrees,
        atan_takes_x_first: true,
        rounds_away_from_zero: true,
        quadratic_roots_negated: false,
        solver_epsilon: f32::EPSILON,
        vector_length_is_text: false,
        first_seed: 15336,
        negative_bound: NegativeBound::Clamped,
        negative_seed_wraps: false,
        ..TGE.math
    },
    game: GameRules {
        natives: NativeTable::T2d,
        dimensions: Dimensions::Two,
        related_natives: &[NativeTable::Tge, NativeTable::T3d3],
        // Torque Game Builder used the first name, and Torque2D the second.
        command_line: &["Game", "GameProject"],
        gains_namespaces: false,
        detection: Detection { rank_by_natives: Some(1), ..UNDETECTED },
        ..TGE.game
    },
};

/// Torque3D 3.10.
pub const T3D3: Rules = Rules {
    name: "t3d3",
    family: Family::T3d3,
    release: Release {
        engine_name: "Torque 3D",
        // Release 3.10.1 still calls itself 3.9.
        version_number: 3900,
        version: "3.9.0",
        local_time: LocalTime::Words,
    },
    syntax: Syntax { keywords: Keywords::WithAssertAndTypes, ..T2D.syntax },
    numbers: NumberRules {
        precision: Precision::Six,
        int_result_reads_as_single: true,
        large_variable_is_lowest: false,
        ..T2D.numbers
    },
    language: LanguageRules {
        passing: Passing::Narrow,
        components: Components::Letters,
        literal_precision: Precision::Six,
        copies_keep_type: true,
        calls_convert_through_float: true,
        functions_yield_last_text: false,
        packages_are_a_stack: false,
        ..T2D.language
    },
    objects: ObjectRules {
        registry: RegistryRules { first_id: 16451, id_syntax: IdSyntax::Strict, ..T2D.objects.registry },
        base_fields: &[
            ("Name", BaseField::Name),
            ("internalName", BaseField::InternalName),
            ("parentGroup", BaseField::ParentGroup),
            ("class", BaseField::Class),
            ("superClass", BaseField::SuperClass),
            ("className", BaseField::Class),
            ("hidden", BaseField::Hidden),
            ("locked", BaseField::Locked),
            ("canSave", BaseField::CanSave),
            ("canSaveDynamicFields", BaseField::CanSaveDynamicFields),
            ("persistentId", BaseField::PersistentId),
        ],
        script_objects_have_enabled: false,
        short_type_names: false,
        foreign_classes: &["Array", "JSONObject", "NoiseGenerator", "RandomNumberGenerator"],
        linked_class_can_be_super: true,
        refused_class_keeps_old: true,
        callbacks: Callbacks::ScriptClasses,
        returns_objects_as_text: true,
        names_are_unique: true,
        class_names_are_reserved: true,
        copy_source_is_required: true,
        copy_joins_source_group: false,
        copies_from_base_class: true,
        clone_is_named: true,
        clone_joins_group: true,
        clone_shares_members: true,
        clone_copies_dynamic_fields: true,
        clone_has_fields_on_add: true,
        assign_needs_same_class: false,
        assign_copies_name: false,
        field_names_take_index: true,
        dynamic_field_has_value: true,
        sets_report_changes: true,
        set_can_hold_itself: false,
        group_clear_deletes: true,
        dying_group_empties: true,
        child_test_takes_name: true,
        missing_child_is_zero: false,
        subscriber_can_stop_event: false,
        subscriber_leaves_after_call: true,
        ..T2D.objects
    },
    scripts: ScriptRules {
        dso_formats: &[46, 47, 48],
        exec_runs_broken_files: true,
        exec_flag_is_boolean: true,
        compile_leaves_copy: false,
        compile_passes_broken_files: true,
        ..T2D.scripts
    },
    files: FileRules {
        parent_starts_at_script: false,
        tilde_is_mod_folder: true,
        patterns: Patterns::FolderAndName,
        keeps_unknown_expandos: false,
        keeps_relative_paths: false,
        writes_beside_script: false,
        opens_empty_files: false,
        always_saved: &["canSave", "canSaveDynamicFields"],
        obeys_can_save: true,
        ..T2D.files
    },
    text: TextRules {
        first_word_ends_at_space_only: false,
        negative_range_end_is_open: true,
        range_keeps_final_separator: false,
        next_token_clears: false,
        substring_length_may_be_open: true,
        trailing_number_eats_short_stem: true,
        ..T2D.text
    },
    math: MathRules {
        angles: AngleUnit::Radians,
        angle_conversion: FloatWidth::Single,
        atan_takes_x_first: false,
        has_rotation_namespace: true,
        rounds_away_from_zero: false,
        solver_epsilon: 1e-6,
        normalizes_tiny_vectors: false,
        basis_angles: AngleUnit::Degrees,
        euler_turn: EulerTurn::Anticlockwise,
        axis_method: AxisMethod::FromLength,
        first_seed: 29377,
        seed_minus_one_is_clock: true,
        negative_seed_wraps: true,
        hex_color_reversed: true,
        pink_red: 55,
        ..T2D.math
    },
    game: GameRules {
        natives: NativeTable::T3d3,
        dimensions: Dimensions::Three,
        play: PlayRules {
            image_slots: 4,
            images_keep_exact_time: true,
            helpers_notify_datablocks: true,
            triggers_need_datablocks: false,
            players_need_shapes: true,
            remounting_is_silent: true,
            transforms_keep_missing_words: false,
            rays_give_distance: true,
            no_object: "",
            colors_read_as_names: true,
        },
        related_natives: &[NativeTable::T3d4, NativeTable::Tge],
        command_line: &["Game"],
        // The engines between TGE and Torque3D have most natives of the later one, but the objects of the
        // earlier one. They still have `setModPaths`.
        detection: Detection { rank_by_natives: Some(4), ruled_out_by: &[Sign::Call("setModPaths")], ..UNDETECTED },
        ..T2D.game
    },
    ..T2D
};

/// Torque3D 4.
pub const T3D4: Rules = Rules {
    name: "t3d4",
    family: Family::T3d4,
    release: Release { version_number: 4003, version: "4.0.3", ..T3D3.release },
    numbers: NumberRules {
        precision: Precision::Nine,
        int_result_reads_as_single: false,
        ints_print_wide: true,
        long_variable_is_zero: false,
        result_text_int_is_unsigned: false,
        ..T3D3.numbers
    },
    language: LanguageRules {
        passing: Passing::Wide,
        locals: LocalKind::Register,
        folds_literals: true,
        conditional_type: ConditionalType::Text,
        results_keep_type: true,
        masks_small_modulo: true,
        copies_keep_type: false,
        double_text: DoubleText::Fields,
        fields_read_as_long: true,
        calls_convert_through_float: false,
        eval_yields_last_text: false,
        this_is_id: true,
        parent_uses_argument: true,
        ..T3D3.language
    },
    objects: ObjectRules {
        base_fields: &[
            ("Name", BaseField::Name),
            ("inheritFrom", BaseField::InheritFrom),
            ("internalName", BaseField::InternalName),
            ("parentGroup", BaseField::ParentGroup),
            ("class", BaseField::Class),
            ("superClass", BaseField::SuperClass),
            ("className", BaseField::Class),
            ("hidden", BaseField::Hidden),
            ("locked", BaseField::Locked),
            ("canSave", BaseField::CanSave),
            ("canSaveDynamicFields", BaseField::CanSaveDynamicFields),
            ("persistentId", BaseField::PersistentId),
        ],
        names_are_unique: false,
        reopening_copies_source: true,
        ..T3D3.objects
    },
    scripts: ScriptRules { own_extension: Some("tscript"), dso_formats: &[50], ..T3D3.scripts },
    files: FileRules { size_expands_path: false, always_saved: &[], xml_keeps_spaces: true, ..T3D3.files },
    text: TextRules { next_token_is_global: true, trailing_number_eats_short_stem: false, ..T3D3.text },
    math: MathRules {
        has_rotation_namespace: false,
        color_curve: ColorCurve::Srgb,
        hex_color_reversed: false,
        unknown_color_is_white: true,
        ..T3D3.math
    },
    game: GameRules {
        natives: NativeTable::T3d4,
        related_natives: &[NativeTable::T3d3],
        module_class: Some("ModuleRoot"),
        module_needs_script: false,
        extension_variable: Some("TorqueScriptFileExtension"),
        target_title: Some("Torque3D 4"),
        // The natives are nearly a superset of Torque3D 3's, so only the extension of its files tells the two apart.
        detection: UNDETECTED,
        ..T3D3.game
    },
    ..T3D3
};

/// Torque Game Engine 1.4, as the console of OpenMBU has it.
const TGE14: Rules = Rules {
    name: "tge14",
    release: Release { version_number: 1400, version: "1.4", ..TGE.release },
    syntax: Syntax { colors: ColorCodes::FromByte1, ..TGE.syntax },
    numbers: NumberRules { variable_text_int: TextToInt::Prefix, long_variable_is_zero: true, ..TGE.numbers },
    language: LanguageRules { float_literals_are_single: true, ..TGE.language },
    objects: ObjectRules {
        registry: RegistryRules { first_id: 1048, removal: Removal::KeepsOrder, ..TGE.objects.registry },
        linking: Linking::AtCreationWithName,
        callbacks: Callbacks::ScriptClasses,
        ..TGE.objects
    },
    events: EventRules { ties: Ties::OldestFirst, ..TGE.events },
    scripts: ScriptRules { dso_formats: &[36], ..TGE.scripts },
    files: FileRules { parent_starts_at_script: false, ..TGE.files },
    text: TextRules { removes_final_separator: true, ..TGE.text },
    math: MathRules { vector_length_is_text: false, ..TGE.math },
    game: GameRules {
        natives: NativeTable::Tge14,
        play: PlayRules { image_slots: 4, ..TGE.game.play },
        related_natives: &[NativeTable::Tge, NativeTable::T3d3, NativeTable::T2d, NativeTable::Blockland],
        // OpenMBU replaced the stock engine's sound and terrain, which Blockland kept.
        detection: Detection { rank_by_natives: Some(2), also_counted: Some(NativeTable::Blockland), ..UNDETECTED },
        ..TGE.game
    },
    ..TGE
};

/// Marble Blast Gold, on Windows.
const MBG: Rules = Rules {
    name: "mbg",
    release: Release { version_number: 1101, version: "1.101", ..TGE.release },
    syntax: TGE14.syntax,
    numbers: NumberRules {
        notation: Notation::Microsoft,
        other_text_is_zero: true,
        overflow: Overflow::Wraps,
        ..TGE.numbers
    },
    language: LanguageRules { nan_is_less_and_equal: true, ..TGE.language },
    objects: ObjectRules { registry: RegistryRules { first_id: 1045, ..TGE.objects.registry }, ..TGE.objects },
    scripts: ScriptRules { exec_resolves_parents: false, ..TGE.scripts },
    files: FileRules { reads_beside_script: false, exports_empty_text: false, ..TGE14.files },
    text: TGE14.text,
    math: MathRules { rounding_wraps: true, ..TGE.math },
    game: GameRules {
        related_natives: &[NativeTable::Tge14, NativeTable::Blockland, NativeTable::T3d3],
        detection: Detection {
            signs: &[Sign::Folder("marble"), Sign::ClassPrefix("MarbleData"), Sign::ClassPrefix("PathedInterior")],
            // Marble Blast Ultra and other marble games were made with later engines.
            ruled_out_by: &[Sign::DsoFormat(36), Sign::ClassPrefix("SFX"), Sign::Call("XBLiveIsSignedIn")],
            ..UNDETECTED
        },
        ..TGE.game
    },
    ..TGE
};

/// Blockland v9, on Windows.
const BLOCKLAND: Rules = Rules {
    name: "blockland",
    syntax: TGE14.syntax,
    numbers: NumberRules { other_text_is_zero: false, variable_text_int: TextToInt::ThroughDouble, ..MBG.numbers },
    language: LanguageRules {
        double_text: DoubleText::AllButVariables,
        packages_are_a_stack: false,
        activates_undefined_packages: false,
        final_builtins: include_str!("blockland_builtins.txt"),
        ..TGE.language
    },
    objects: ObjectRules { registry: RegistryRules { first_id: 4114, ..TGE.objects.registry }, ..TGE14.objects },
    events: TGE14.events,
    scripts: ScriptRules {
        exec_accepts: Some(&[("", "cs"), ("", "gui"), ("add-ons/map_", "mis")]),
        has_root_variable: false,
        dso_formats: &[190, 210],
        exec_runs_broken_files: true,
        compile_passes_broken_files: true,
        ..TGE.scripts
    },
    files: FileRules { reads_beside_script: false, opens_empty_files: false, ..TGE14.files },
    text: TextRules { strips_line_breaks: true, ..TGE14.text },
    math: MathRules {
        scalar_width: FloatWidth::Double,
        rounding_wraps: true,
        first_seed: 15336,
        negative_bound: NegativeBound::Refused,
        ..TGE14.math
    },
    game: GameRules {
        natives: NativeTable::Blockland,
        play: TGE14.game.play,
        related_natives: &[NativeTable::Tge14, NativeTable::Tge, NativeTable::T3d3],
        detection: Detection {
            signs: &[
                Sign::Folder("Add-Ons"),
                Sign::FilesTogether("description.txt", "server.cs"),
                Sign::FilesTogether("description.txt", "client.cs"),
                Sign::ClassPrefix("fxDTSBrick"),
                Sign::Call("findClientByBL_ID"),
                Sign::Call("forceRequiredAddOn"),
                Sign::Call("getBLID"),
                Sign::Call("registerOutputEvent"),
            ],
            ..UNDETECTED
        },
        ..TGE.game
    },
    ..TGE
};

/// Torque Game Builder 1.7, which was not recorded. The row follows its successor Torque2D 2.0, except where its games
/// show otherwise.
const TGB: Rules = Rules {
    name: "tgb",
    release: Release { engine_name: "Torque Game Builder", version_number: 1740, version: "v1.7.4", ..T2D.release },
    numbers: NumberRules { precision: Precision::Six, ..T2D.numbers },
    language: LanguageRules { literal_precision: Precision::Six, components: Components::Letters, ..T2D.language },
    objects: ObjectRules {
        base_fields: &[
            ("canSaveDynamicFields", BaseField::CanSaveDynamicFields),
            ("internalName", BaseField::InternalName),
            ("parentGroup", BaseField::ParentGroup),
            ("superclass", BaseField::SuperClass),
            ("class", BaseField::Class),
        ],
        script_objects_have_enabled: false,
        assign_copies_name: false,
        // Inferred from games that name an object for its methods, and then free the name.
        renaming_relinks: false,
        ..T2D.objects
    },
    scripts: ScriptRules { dso_formats: &[41, RENUMBERED_41], ..T2D.scripts },
    files: FileRules { tilde_is_mod_folder: true, always_saved: &["canSaveDynamicFields"], ..T2D.files },
    math: MathRules { angles: AngleUnit::Radians, atan_takes_x_first: false, ..T2D.math },
    game: GameRules { detection: Detection { signs: &[Sign::ClassPrefix("t2d")], ..UNDETECTED }, ..T2D.game },
    ..T2D
};

/// The number with which Torque Game Builder 1.7.4 starts a file of format 41.
const RENUMBERED_41: u32 = 0xDECA_FB84;

/// The development branch of Torque3D 4 in 2026, which was read and not recorded.
const T3D4_DEV: Rules = Rules {
    name: "t3d4-dev",
    numbers: NumberRules { truth: Truth::AllButZeroWords, ..T3D4.numbers },
    language: LanguageRules {
        conditional_type: ConditionalType::OfBothBranches,
        if_tests_text: true,
        components: Components::Swizzles,
        ..T3D4.language
    },
    game: GameRules {
        target_title: None,
        detection: Detection { signs: &[Sign::DefaultArgument, Sign::Call("mRoundF")], ..UNDETECTED },
        ..T3D4.game
    },
    ..T3D4
};
