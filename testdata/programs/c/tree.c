// A search tree, for recursion.
#include <stdio.h>
#include <stdlib.h>

#include "bits.h"
#include "program.h"

static struct node *new_node(uint32_t key) {
  struct node *node = calloc(1, sizeof *node);
  if (!node)
    fail("out of memory");
  node->key = key;
  return node;
}

struct node *tree_insert(struct node *root, uint32_t key) {
  if (!root)
    return new_node(key);
  if (key < root->key)
    root->left = tree_insert(root->left, key);
  else if (key > root->key)
    root->right = tree_insert(root->right, key);
  else
    root->uses++;
  return root;
}

int tree_height(const struct node *root) {
  if (!root)
    return 0;
  int left = tree_height(root->left);
  int right = tree_height(root->right);
  return 1 + (left > right ? left : right);
}

// The tail call becomes a loop.
uint32_t tree_digest(const struct node *root, uint32_t digest) {
  if (!root)
    return digest;
  digest = tree_digest(root->left, digest);
  digest = mix(digest, root->key + root->uses);
  return tree_digest(root->right, digest);
}

void tree_print(const struct node *root) {
  if (!root)
    return;
  tree_print(root->left);
  printf("%u: %d\n", root->key, root->uses);
  tree_print(root->right);
}

void tree_free(struct node *root) {
  if (!root)
    return;
  tree_free(root->left);
  tree_free(root->right);
  free(root);
}
