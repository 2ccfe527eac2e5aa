//! The kinds of nodes that the front end tells apart, by their names in the grammar.

use std::sync::LazyLock;

macro_rules! kinds {
    (leaves { $($leaf:ident = $($leaf_name:literal)|+,)* } branches { $($branch:ident = $($branch_name:literal)|+,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($leaf,)* $($branch,)* Operator, Other }

        fn treatment_of(name: &str) -> Treatment {
            match name {
                $($($leaf_name)|+ => Treatment::Leaf(Kind::$leaf),)*
                $($($branch_name)|+ => Treatment::Branch(Kind::$branch),)*
                _ => Treatment::Branch(Kind::Other),
            }
        }
    };
}

kinds! {
    leaves {
        Identifier = "identifier" | "underscore_pattern",
        TypeIdentifier = "type_identifier",
        PrimitiveType = "integral_type" | "floating_point_type" | "boolean_type" | "void_type",
        Dimensions = "dimensions",
        Modifiers = "modifiers",
        Integer = "decimal_integer_literal" | "hex_integer_literal" | "octal_integer_literal" | "binary_integer_literal",
        Fraction = "decimal_floating_point_literal" | "hex_floating_point_literal",
        Boolean = "true" | "false",
        Character = "character_literal",
        Text = "string_literal",
        Null = "null_literal",
        This = "this",
        Super = "super",
        Break = "break_statement",
        Continue = "continue_statement",
        Receiver = "receiver_parameter",
        Permits = "permits",
    }
    branches {
        Class = "class_declaration",
        Interface = "interface_declaration",
        Enum = "enum_declaration",
        Record = "record_declaration",
        AnnotationType = "annotation_type_declaration",
        ClassBody = "class_body" | "interface_body" | "enum_body" | "annotation_type_body",
        EnumMembers = "enum_body_declarations",
        EnumConstant = "enum_constant",
        Superclass = "superclass",
        Interfaces = "super_interfaces" | "extends_interfaces",
        TypeParameters = "type_parameters",
        TypeBound = "type_bound",
        Method = "method_declaration" | "annotation_type_element_declaration",
        Constructor = "constructor_declaration",
        CompactConstructor = "compact_constructor_declaration",
        Field = "field_declaration" | "constant_declaration",
        Parameters = "formal_parameters",
        Parameter = "formal_parameter",
        SpreadParameter = "spread_parameter",
        Throws = "throws",
        Declarator = "variable_declarator",
        ScopedType = "scoped_type_identifier",
        GenericType = "generic_type",
        ArrayType = "array_type",
        TypeArguments = "type_arguments",
        Wildcard = "wildcard",
        Block = "block" | "constructor_body",
        LocalVariables = "local_variable_declaration",
        ExpressionStatement = "expression_statement",
        Labeled = "labeled_statement",
        If = "if_statement",
        While = "while_statement",
        Do = "do_statement",
        For = "for_statement",
        ForEach = "enhanced_for_statement",
        Return = "return_statement",
        Yield = "yield_statement",
        Throw = "throw_statement",
        Synchronized = "synchronized_statement",
        Try = "try_statement" | "try_with_resources_statement",
        Resource = "resource",
        Catch = "catch_clause",
        Finally = "finally_clause",
        ConstructorCall = "explicit_constructor_invocation",
        Switch = "switch_expression",
        SwitchRule = "switch_rule",
        SwitchLabel = "switch_label",
        Guard = "guard",
        Pattern = "pattern",
        TypePattern = "type_pattern" | "record_pattern_component",
        RecordPattern = "record_pattern",
        Assignment = "assignment_expression",
        Binary = "binary_expression",
        Unary = "unary_expression",
        Update = "update_expression",
        InstanceOf = "instanceof_expression",
        Conditional = "ternary_expression",
        Cast = "cast_expression",
        Parenthesized = "parenthesized_expression",
        Lambda = "lambda_expression",
        Reference = "method_reference",
        ClassLiteral = "class_literal",
        Creation = "object_creation_expression",
        ArrayCreation = "array_creation_expression",
        ArraySize = "dimensions_expr",
        ArrayInitializer = "array_initializer",
        FieldAccess = "field_access",
        ArrayAccess = "array_access",
        Call = "method_invocation",
        Arguments = "argument_list",
    }
}

impl Kind {
    pub fn is_type(self) -> bool {
        use Kind::*;
        matches!(self, TypeIdentifier | PrimitiveType | ScopedType | GenericType | ArrayType)
    }

    pub fn is_class(self) -> bool {
        matches!(self, Kind::Class | Kind::Interface | Kind::Enum | Kind::Record | Kind::AnnotationType)
    }
}

#[derive(Clone, Copy)]
pub enum Treatment {
    Leaf(Kind),
    Branch(Kind),
    /// Kept only as the operator of an expression.
    Punctuation,
}

/// By the id of a node's kind.
pub static TREATMENTS: LazyLock<Vec<Treatment>> = LazyLock::new(|| {
    let language = tree_sitter::Language::from(tree_sitter_java::LANGUAGE);
    let treatment = |id| match language.node_kind_for_id(id) {
        Some(name) if language.node_kind_is_named(id) => treatment_of(name),
        _ => Treatment::Punctuation,
    };
    (0..language.node_kind_count() as u16).map(treatment).collect()
});
