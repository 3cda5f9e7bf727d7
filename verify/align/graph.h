/* Which names each name is made of, and which premises speak of it. */
#ifndef VERIFY_ALIGN_GRAPH_H
#define VERIFY_ALIGN_GRAPH_H

#include "verify/align/aligner.h"

enum { MAX_MENTIONS = 20, CONNECT_DEPTH = 3 };

typedef struct Node Node;
typedef VEC(Node *) Nodes;

/* A name with all its variables, or an unknown that is no name. */
struct Node {
    Cell *cell;
    Term term;
    Nodes children[2];
    bool has_children[2];
    VEC(uint32_t) premises; /* that speak of it, or of something a little above it */
    Nodes users;            /* the flow that is made of it, as far as a path's step has that */
    VEC(uint32_t) steps;    /* the premises that are such steps, and have it as a leaf */
    uint32_t seen, opened, climbed; /* the attempts in which it was last */
    bool is_linked;                 /* it is among the users of its children */
    uint8_t sides;                  /* of the question, in that attempt */
};

typedef struct {
    Nodes leaves;
    uint32_t taken; /* the attempt */
    bool is_heavy;  /* it speaks of the bounds of objects */
} Indexed;

struct Graph {
    IntMap nodes, by_fact;
    VEC(Indexed) premises;
    uint32_t stamp;
};

/* Adds the nodes that the terms are made of, and returns whether the bounds of an object are. */
bool graph_add_leaves(Aligner *a, Arena *arena, Nodes *leaves, Scalar terms);
/* NULL if no premise or question has had the leaf. */
Node *graph_find(const Aligner *a, Term leaf);
bool node_is_lazy(const Node *node);
Nodes node_children(Aligner *a, Node *node, bool steps);
bool node_is_life(const Node *node);
Nodes node_objects(Aligner *a, const Node *life);
const Path *node_path(const Aligner *a, const Node *node);
bool node_is_common(const Aligner *a, const Node *node);
/* It only joins paths or selects by them, which costs a solver little. */
bool node_is_flow(const Node *node);
void graph_index_premises(Aligner *a);
/* The steps that have been taken on the way here, and whose flow has one of the nodes in it. Marks
 * that flow as climbed. */
typedef VEC(uint32_t) Steps;
Steps graph_steps_over(Aligner *a, Nodes nodes);

#endif
